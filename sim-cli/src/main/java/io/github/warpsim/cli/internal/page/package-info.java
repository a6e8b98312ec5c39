/** What the self-contained HTML pages share. */
@NullMarked
package io.github.warpsim.cli.internal.page;

import org.jspecify.annotations.NullMarked;
