package io.github.warpsim.plugins.cuda.internal.hierarchy;

import io.github.warpsim.cache.BackingMemory;
import io.github.warpsim.cache.L2Spec;
import io.github.warpsim.cache.SlicedL2;
import io.github.warpsim.core.Parameters;
import io.github.warpsim.memory.timing.Crossbar;
import io.github.warpsim.memory.timing.Dram;
import io.github.warpsim.memory.timing.HostLink;

/**
 * What the SMs share: the crossbar, the L2, DRAM and the host link. Every unit on a line's way is
 * offered it at the cycle of its issue, and the line is as late as the most backed-up of them makes
 * it. That keeps each unit's rate exactly, while no unit has to wait for another's answer.
 */
final class SharedPart {

  private final Crossbar crossbar;
  private final SlicedL2 l2;
  private final Dram dram;
  private final HostLink hostLink;
  private final Distances distances;

  SharedPart(Parameters chip, L2Spec l2Spec, double smHertz) {
    crossbar = new Crossbar(chip);
    dram = new Dram(chip, l2Spec.slices(), smHertz);
    hostLink = new HostLink(chip, smHertz);
    l2 = new SlicedL2(l2Spec, new Channels(dram, missCycles(chip, l2Spec)));
    distances = new Distances(chip, l2Spec);
  }

  /** Returns what an idle DRAM adds to a hit. Its latency is a mean over near and far lines. */
  static double missCycles(Parameters chip, L2Spec l2) {
    double hit = l2.latency() + (double) l2.farLatency() * (l2.partitions() - 1) / l2.partitions();
    double latency = chip.positive("dram.latency");
    if (latency < hit) {
      throw chip.invalid(
          "dram.latency", "it includes the way through the L2, so it must be at least " + hit);
    }
    return latency - hit;
  }

  private record Channels(Dram dram, double missCycles) implements BackingMemory {
    @Override
    public double read(int channel, long row, int sectors, double cycle) {
      return dram.read(channel, row, sectors, cycle) + missCycles;
    }

    @Override
    public double write(int channel, long row, int sectors, double cycle) {
      return dram.write(channel, row, sectors, cycle);
    }
  }

  SlicedL2 l2() {
    return l2;
  }

  Distances distances() {
    return distances;
  }

  Crossbar crossbar() {
    return crossbar;
  }

  Dram dram() {
    return dram;
  }

  HostLink hostLink() {
    return hostLink;
  }

  void beginLaunch(long blocks) {
    crossbar.beginLaunch(blocks);
    l2.beginLaunch();
    dram.reset();
    hostLink.reset();
  }
}
