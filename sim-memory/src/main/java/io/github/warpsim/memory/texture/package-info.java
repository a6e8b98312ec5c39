/** How a texture object lays out, addresses and filters its texels. */
@NullMarked
package io.github.warpsim.memory.texture;

import org.jspecify.annotations.NullMarked;
