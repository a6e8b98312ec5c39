/** What ptxas makes of PTX. These passes change costs and counters, never what is executed. */
@NullMarked
package io.github.warpsim.core.internal.machine;

import org.jspecify.annotations.NullMarked;
