/** PTX text as a typed, validated, immutable program: instructions, control flow, source lines. */
@NullMarked
package io.github.warpsim.ptx;

import org.jspecify.annotations.NullMarked;
