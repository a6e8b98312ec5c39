/** JMH benchmarks. They read kernels from the corpus, so they run from the repository's root. */
@NullMarked
package io.github.warpsim.bench;

import org.jspecify.annotations.NullMarked;
