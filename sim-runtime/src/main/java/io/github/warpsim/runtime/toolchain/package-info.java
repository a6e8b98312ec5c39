/**
 * NVIDIA's compilers, which need no GPU, behind a cache of their results.
 *
 * <p>Not part of the API: it is public for the command line, and may change in any release.
 */
@NullMarked
package io.github.warpsim.runtime.toolchain;

import org.jspecify.annotations.NullMarked;
