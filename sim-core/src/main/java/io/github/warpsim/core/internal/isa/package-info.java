/** What each scalar instruction means, as expressions over small static methods. */
@NullMarked
package io.github.warpsim.core.internal.isa;

import org.jspecify.annotations.NullMarked;
