/** The runtime's own machinery. Nothing here is a stable interface. */
@NullMarked
package io.github.warpsim.runtime.internal;

import org.jspecify.annotations.NullMarked;
