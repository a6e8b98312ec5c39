/** The parser and the linker. Nothing here is API. */
@NullMarked
package io.github.warpsim.ptx.internal;

import org.jspecify.annotations.NullMarked;
