/**
 * Reads text and NumPy files, and writes output files whole or not at all.
 *
 * <p>Not part of the API: it is public for the command line, and may change in any release.
 */
@NullMarked
package io.github.warpsim.runtime.io;

import org.jspecify.annotations.NullMarked;
