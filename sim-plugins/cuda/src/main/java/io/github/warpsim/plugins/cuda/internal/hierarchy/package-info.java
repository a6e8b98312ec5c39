/** The caches, crossbar and memory of a CUDA device, assembled and timed. */
@NullMarked
package io.github.warpsim.plugins.cuda.internal.hierarchy;

import org.jspecify.annotations.NullMarked;
