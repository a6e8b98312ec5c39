/** Reads JSON as people save it, with errors that name the place, and writes it. */
@NullMarked
package io.github.warpsim.runtime.internal.shared.json;

import org.jspecify.annotations.NullMarked;
