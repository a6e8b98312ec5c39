/** Line charts, described once and drawn in the terminal or as SVG. */
@NullMarked
package io.github.warpsim.cli.internal.chart;

import org.jspecify.annotations.NullMarked;
