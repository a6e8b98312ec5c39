/**
 * Reads JSON as people save it, with errors that name the place, and writes it.
 *
 * <p>Not part of the API: it is public for the command line, and may change in any release.
 */
@NullMarked
package io.github.warpsim.runtime.json;

import org.jspecify.annotations.NullMarked;
