/**
 * The state of running blocks, warps and their divergent paths, and the compiled code that they
 * run.
 */
@NullMarked
package io.github.warpsim.core.internal.exec;

import org.jspecify.annotations.NullMarked;
