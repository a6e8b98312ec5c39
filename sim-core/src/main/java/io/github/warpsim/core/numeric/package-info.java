/** The number formats of GPUs that Java lacks. */
@NullMarked
package io.github.warpsim.core.numeric;

import org.jspecify.annotations.NullMarked;
