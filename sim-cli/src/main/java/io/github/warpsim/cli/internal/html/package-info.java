/** The report as one self-contained page. The records here are what its template shows. */
@NullMarked
package io.github.warpsim.cli.internal.html;

import org.jspecify.annotations.NullMarked;
