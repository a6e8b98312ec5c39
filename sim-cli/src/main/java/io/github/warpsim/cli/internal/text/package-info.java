/** Reports as text for a terminal. */
@NullMarked
package io.github.warpsim.cli.internal.text;

import org.jspecify.annotations.NullMarked;
