/**
 * What a plugin implements, and what the simulator shows it: chips, memory models, checks, advice.
 */
@NullMarked
package io.github.warpsim.core.spi;

import org.jspecify.annotations.NullMarked;
