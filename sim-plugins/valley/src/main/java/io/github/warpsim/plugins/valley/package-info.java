/** The machine that the valley model imagines, as an architecture that runs real kernels. */
@NullMarked
package io.github.warpsim.plugins.valley;

import org.jspecify.annotations.NullMarked;
