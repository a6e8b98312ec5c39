/** The one CUDA architecture, which each chip's file configures. */
@NullMarked
package io.github.warpsim.plugins.cuda.internal;

import org.jspecify.annotations.NullMarked;
