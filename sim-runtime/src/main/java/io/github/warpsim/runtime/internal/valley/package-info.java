/** Measures the valley model of a launch, and advises from it. */
@NullMarked
package io.github.warpsim.runtime.internal.valley;

import org.jspecify.annotations.NullMarked;
