/**
 * Sweeps: one experiment at many points, in a folder that survives being killed or shared.
 *
 * <p>Not part of the API: it is public for the command line, and may change in any release.
 */
@NullMarked
package io.github.warpsim.runtime.sweep;

import org.jspecify.annotations.NullMarked;
