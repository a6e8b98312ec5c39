package io.github.warpsim.compiler.internal.ptxas;

import io.github.warpsim.core.internal.machine.Listing;
import io.github.warpsim.core.internal.machine.Listing.Kind;
import io.github.warpsim.ptx.ControlFlow;
import io.github.warpsim.ptx.Instruction;
import io.github.warpsim.ptx.StateSpace;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Finds a function's PTX in the machine code that ptxas made of it. ptxas copies code as it unrolls
 * and peels loops, so each loop of the PTX is looked for only in its largest loop in the listing.
 */
final class ListingMap {
  private static final int NO_LOOP = -1;

  final List<Listing.Entry> entries;

  private final ControlFlow flow;
  private final boolean spills;
  private final int firstLine;
  private final int lastLine;

  /** For each entry, the branch that closes its innermost loop. */
  private final int[] loopOf;

  /** For each entry, the first of its straight run of code. */
  private final int[] runOf;

  /** By the header of a loop of the PTX, the branch that closes it in the listing. */
  private final Map<Integer, Integer> closers = new HashMap<>();

  private final Map<Place, List<Integer>> found = new HashMap<>();

  private final Set<Integer> localLines = new HashSet<>();

  private final Set<Integer> callLines = new HashSet<>();

  private record Place(int loop, int ptxLine) {}

  /** A function that saves registers has spills even where ptxas reports none. */
  ListingMap(Listing listing, SsaBody body, boolean savesRegisters) {
    spills = listing.spills() || savesRegisters;
    entries = listing.entries();
    flow = body.flow;
    List<Instruction> instructions = body.function.instructions();
    firstLine = body.function.ptxLine();
    lastLine = instructions.get(instructions.size() - 1).ptxLine();
    loopOf = new int[entries.size()];
    runOf = new int[entries.size()];
    findLoops(body);
    findRuns();
    for (int at = 0; at < entries.size(); at++) {
      found
          .computeIfAbsent(
              new Place(loopOf[at], entries.get(at).ptxLine()), key -> new ArrayList<>())
          .add(at);
    }
  }

  /** A jump back without a condition returns from code that ptxas moved out of line. */
  private void findLoops(SsaBody body) {
    Map<Integer, Integer> blockOfLine = new HashMap<>();
    for (Instruction instruction : body.function.instructions()) {
      blockOfLine.put(instruction.ptxLine(), flow.blockAt(instruction.index()));
      if (instruction.space() == StateSpace.LOCAL) {
        localLines.add(instruction.ptxLine());
      } else if (instruction.opcode().equals("call")) {
        callLines.add(instruction.ptxLine());
      }
    }
    Arrays.fill(loopOf, NO_LOOP);
    for (int at = entries.size() - 1; at >= 0; at--) {
      Listing.Entry entry = entries.get(at);
      if (entry.kind() == Kind.CONDITIONAL_BRANCH
          && entry.operand() >= 0
          && entry.operand() <= at) {
        Arrays.fill(loopOf, entry.operand(), at + 1, at);
        Integer block = blockOfLine.get(entry.ptxLine());
        ControlFlow.Loop loop = block == null ? null : flow.innermostLoop(block);
        if (loop != null) {
          closers.merge(
              loop.header(), at, (one, other) -> length(one) >= length(other) ? one : other);
        }
      }
    }
  }

  private int length(int closer) {
    return closer - entries.get(closer).operand();
  }

  private void findRuns() {
    boolean[] starts = new boolean[entries.size() + 1];
    for (int at = 0; at < entries.size(); at++) {
      Listing.Entry entry = entries.get(at);
      if (entry.kind() == Kind.CONDITIONAL_BRANCH || entry.kind() == Kind.JUMP) {
        starts[at + 1] = true;
        starts[Math.max(0, Math.min(entry.operand(), entries.size()))] = true;
      }
      starts[at + 1] |= entry.kind() == Kind.EXIT;
    }
    for (int at = 1; at < entries.size(); at++) {
      runOf[at] = starts[at] ? at : runOf[at - 1];
    }
  }

  /** Returns where a line's instructions are, for a block that holds it. */
  List<Integer> find(int block, int ptxLine) {
    ControlFlow.Loop loop = flow.innermostLoop(block);
    while (loop != null && !closers.containsKey(loop.header())) {
      loop = loop.parent();
    }
    int closer = loop == null ? NO_LOOP : closers.getOrDefault(loop.header(), NO_LOOP);
    return found.getOrDefault(new Place(closer, ptxLine), List.of());
  }

  boolean isAccess(int at) {
    return entries.get(at).kind() == Kind.ACCESS || isOnStack(at);
  }

  private boolean isOnStack(int at) {
    Kind kind = entries.get(at).kind();
    return kind == Kind.STACK_LOAD || kind == Kind.STACK_STORE;
  }

  boolean isRequest(int at) {
    return isAccess(at) && !isSpill(at);
  }

  /** An access to the stack is a spill unless its line of PTX is such an access itself. */
  boolean isSpill(int at) {
    return spills && isOnStack(at) && !localLines.contains(entries.get(at).ptxLine());
  }

  /** Returns whether an entry calls a subroutine of ptxas's own, such as a division's slow path. */
  boolean callsSubroutine(Listing.Entry entry) {
    return entry.kind() == Kind.CALL && !callLines.contains(entry.ptxLine());
  }

  /**
   * Returns whether most of the run that starts at an entry is from this function, and not another.
   */
  boolean isOwn(int start) {
    List<Listing.Entry> run = entries.subList(start, runEnd(start));
    return 2
            * run.stream()
                .filter(entry -> entry.ptxLine() >= firstLine && entry.ptxLine() <= lastLine)
                .count()
        > run.size();
  }

  /** Returns the entry after the last of the straight run that holds one. */
  int runEnd(int at) {
    int end = at;
    while (end < runOf.length && runOf[end] == runOf[at]) {
      end++;
    }
    return end;
  }
}
