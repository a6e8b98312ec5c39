/** DRAM, the crossbar and the host link, as servers with a latency and a rate. */
@NullMarked
package io.github.warpsim.memory.timing;

import org.jspecify.annotations.NullMarked;
