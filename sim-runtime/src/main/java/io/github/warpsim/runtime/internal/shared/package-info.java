/** With its subpackages, the only internals of the runtime that the command line may use. */
@NullMarked
package io.github.warpsim.runtime.internal.shared;

import org.jspecify.annotations.NullMarked;
