/** NVIDIA's GPUs, from the GeForce 8800 to Hopper. */
@NullMarked
package io.github.warpsim.plugins.cuda;

import org.jspecify.annotations.NullMarked;
