/** Ascend's rules, memory system, built-in functions, findings and source dialect. */
@NullMarked
package io.github.warpsim.plugins.ascend.internal;

import org.jspecify.annotations.NullMarked;
