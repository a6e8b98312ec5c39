package io.github.warpsim.memory.timing;

import static io.github.warpsim.memory.Footprint.SECTOR_BYTES;

import io.github.warpsim.core.Parameters;
import io.github.warpsim.core.spi.Server;
import java.util.Arrays;

/**
 * The network between the SMs and the L2. Each SM has a port of its own into its group (a GPC), and
 * each group has a port that its SMs share. Towards the L2 they carry <em>flits</em>: a header, or
 * a sector of data. Back they carry sectors.
 */
public final class Crossbar {
  private static final int MAX_GROUPS = 64;

  private final double smFlitCycles;
  private final double smSectorCycles;
  private final Port[] groups;
  private final int sms;
  private int usedSms;

  /** A link with a lane in each direction. */
  public static final class Port {
    private final Server outward = new Server();
    private final Server inward = new Server();
    private final double flitCycles;
    private final double sectorCycles;

    private Port(double flitCycles, double sectorCycles) {
      this.flitCycles = flitCycles;
      this.sectorCycles = sectorCycles;
    }

    /** Sends flits towards the L2, and returns when the last of them starts. */
    public double send(int flits, double cycle) {
      return outward.serve(cycle, flits * flitCycles) + (flits - 1) * flitCycles;
    }

    /** Brings sectors back, and returns when the last of them starts. */
    public double receive(int sectors, double cycle) {
      return inward.serve(cycle, sectors * sectorCycles) + (sectors - 1) * sectorCycles;
    }

    /** Returns when everything queued has been sent. */
    public double sentAt() {
      return outward.freeAt();
    }

    /** Returns the cycles of work of the busier direction. */
    public double busy() {
      return Math.max(outward.busy(), inward.busy());
    }
  }

  /** Reads {@code sm.count} and the {@code crossbar.*} parameters. */
  public Crossbar(Parameters chip) {
    sms = chip.integer("sm.count", 1, Integer.MAX_VALUE);
    usedSms = sms;
    smFlitCycles = 1 / chip.positive("crossbar.smFlitsPerCycle");
    smSectorCycles = SECTOR_BYTES / chip.positive("crossbar.smBytesPerCycle");
    double flitCycles = 1 / chip.positive("crossbar.gpcFlitsPerCycle");
    double sectorCycles = SECTOR_BYTES / chip.positive("crossbar.gpcBytesPerCycle");
    groups = new Port[chip.integer("crossbar.gpcs", 1, MAX_GROUPS)];
    Arrays.setAll(groups, group -> new Port(flitCycles, sectorCycles));
  }

  /** Makes the groups' ports idle at cycle 0, for a launch of so many blocks. */
  public void beginLaunch(long blocks) {
    usedSms = (int) Math.max(1, Math.min(blocks, sms));
    for (Port port : groups) {
      port.outward.reset();
      port.inward.reset();
    }
  }

  /**
   * Returns an SM's group. SMs are numbered in the order in which they get blocks, and a launch's
   * first blocks are spread over all groups in runs (tools/probes/sm_placement.cu).
   */
  public int groupOf(int sm) {
    return (int) ((long) sm % usedSms * groups.length / usedSms);
  }

  /** Returns how many groups there are. */
  public int groups() {
    return groups.length;
  }

  /** Returns the port that a group's SMs share. */
  public Port groupPort(int group) {
    return groups[group];
  }

  /** Returns an idle port for one SM. */
  public Port newSmPort() {
    return new Port(smFlitCycles, smSectorCycles);
  }

  /** Returns the cycles of work of the busiest group's port. */
  public double busiestGroup() {
    return Arrays.stream(groups).mapToDouble(Port::busy).max().orElseThrow();
  }
}
