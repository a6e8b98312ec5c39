package io.github.warpsim.compiler.internal.ptxas;

import io.github.warpsim.core.WarpsimException;
import io.github.warpsim.core.internal.machine.Listing;
import io.github.warpsim.ptx.ControlFlow;
import io.github.warpsim.ptx.Function;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Keeps in local memory the values that do not fit in registers.
 *
 * <p>Victims are the values live where pressure is highest, those with the least traffic for their
 * length first. A victim is stored after each definition and loaded before its first use in each
 * block. Victims are added until the rest fit. This is an estimate for when ptxas is not installed;
 * otherwise {@link ListingMatcher} has the real spills.
 */
final class Spilling {
  /** The stack pointer and the two registers that the hardware keeps back. */
  static final int RESERVED_REGISTERS = 3;

  /** Registers that reloads pass through. */
  private static final int WORKING_REGISTERS = 6;

  /** How many times as often a loop's body is taken to run as the code around it. */
  private static final int LOOP_WEIGHT = 8;

  /** What ptxas gives the smallest kernel, however few its directives allow. */
  static final int FEWEST_REGISTERS = 16;

  private static final int MOST_REGISTERS = 255;

  private final SsaBody body;
  private final LiveRanges liveness;
  private final Map<LiveRanges.Range, Integer> offsets = new HashMap<>();

  private Spilling(SsaBody body) {
    this.body = body;
    liveness = new LiveRanges(body);
  }

  static void run(SsaBody body, int registers, @Nullable Listing listing) {
    // ptxas takes the registers that it needs, unless something limits them.
    boolean limited = registers >= registerLimit(body.function);
    if ((limited || (listing != null && listing.spills()))
        && body.function.directives().containsKey("enable_smem_spilling")) {
      throw new WarpsimException(
          ("%s: cannot time kernel %s: spilling registers to shared memory is not modelled;"
                  + " remove the enable_smem_spilling pragma, or use --mode functional")
              .formatted(body.function.instructions().get(0).source(), body.function.name()));
    }
    if (limited && listing == null) {
      Spilling spilling = new Spilling(body);
      spilling.choose(registers);
      for (int block = 0; block < body.blocks.size(); block++) {
        body.blocks.set(block, spilling.rewrite(body.blocks.get(block)));
      }
    }
  }

  /** Returns the most registers that a kernel's directives allow, with 64 Ki of them in an SM. */
  static int registerLimit(Function kernel) {
    long threads = 1;
    for (String directive : List.of("maxntid", "reqntid", "minnctapersm")) {
      for (int factor : kernel.directives().getOrDefault(directive, List.of())) {
        threads = Math.min(1 << 16, threads * Math.max(1, factor));
      }
    }
    int limit = (int) Math.min(MOST_REGISTERS, (1 << 16) / threads / 8 * 8);
    List<Integer> declared = kernel.directives().getOrDefault("maxnreg", List.of());
    return Math.max(
        FEWEST_REGISTERS, declared.isEmpty() ? limit : Math.min(limit, declared.get(0)));
  }

  private void choose(int registers) {
    int peak = liveness.peak();
    int busiest = 0;
    while (liveness.before(busiest) < peak) {
      busiest++;
    }
    Map<LiveRanges.Range, Double> costs = new HashMap<>();
    List<LiveRanges.Range> candidates = new ArrayList<>();
    for (LiveRanges.Range range : liveness.ranges()) {
      if (range.words > 0 && range.start < busiest && busiest <= range.end) {
        candidates.add(range);
        costs.put(range, traffic(range) / (range.end - range.start));
      }
    }
    candidates.sort(Comparator.comparing(costs::get));
    int excess = peak + RESERVED_REGISTERS - registers;
    int wordsLeft = excess > 0 ? excess + WORKING_REGISTERS : 0;
    int offset = 0;
    for (LiveRanges.Range range : candidates) {
      if (wordsLeft <= 0) {
        break;
      }
      offsets.put(range, offset);
      offset += range.words * Integer.BYTES;
      wordsLeft -= range.words;
    }
  }

  private double traffic(LiveRanges.Range range) {
    double traffic = 0;
    for (Node definition : range.definitions) {
      traffic += definition.is(Node.PHI) ? 0 : frequency(definition);
      for (Node user : definition.users) {
        traffic += user.is(Node.PHI) ? 0 : frequency(user);
      }
    }
    return traffic;
  }

  private double frequency(Node node) {
    double frequency = 1;
    for (ControlFlow.Loop loop = body.flow.innermostLoop(node.block);
        loop != null;
        loop = loop.parent()) {
      frequency *= LOOP_WEIGHT;
    }
    return frequency;
  }

  private List<Node> rewrite(List<Node> block) {
    List<Node> rewritten = new ArrayList<>();
    Map<Node, Node> reloaded = new HashMap<>();
    for (Node node : block) {
      for (int i = 0; i < node.inputs.size() && !node.is(Node.PHI); i++) {
        Node value = node.input(i);
        if (offsets.containsKey(liveness.of(value))) {
          if (!reloaded.containsKey(value)) {
            reloaded.put(value, transfer("LDL", value, node, rewritten));
          }
          node.inputs.set(i, reloaded.get(value));
        }
      }
      rewritten.add(node);
      if (!node.is(Node.PHI) && offsets.containsKey(liveness.of(node))) {
        transfer("STL", node, node, rewritten);
      }
    }
    return rewritten;
  }

  /** Adds a load or store for each word of a value, and returns the last. */
  private Node transfer(String mnemonic, Node value, Node beside, List<Node> block) {
    LiveRanges.Range range = liveness.of(value);
    boolean load = mnemonic.equals("LDL");
    for (int word = 0; word < range.words; word++) {
      Node transfer = beside.beside(mnemonic, load ? 32 : 0, load ? List.of() : List.of(value));
      transfer.literal = offsets.getOrDefault(range, 0) + (long) word * Integer.BYTES;
      block.add(transfer);
    }
    return block.get(block.size() - 1);
  }
}
