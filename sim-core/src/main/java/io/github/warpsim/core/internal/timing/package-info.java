/**
 * The time of an SM: warp schedulers, pipes and scoreboards, worked out per event and not per
 * cycle.
 */
@NullMarked
package io.github.warpsim.core.internal.timing;

import org.jspecify.annotations.NullMarked;
