package io.github.warpsim.core.internal.machine;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * An outline of the machine code that ptxas really made of a kernel. The model of ptxas takes from
 * it what it cannot work out: the order of instructions, how far loops are unrolled, where loads
 * are waited for, the spills, and how much arithmetic is left after its own optimisations.
 *
 * @param entries the instructions, in order of address
 * @param spills whether ptxas reports any
 */
public record Listing(List<Entry> entries, boolean spills) {
  /** The {@link Entry#sets} of an instruction that nothing waits for by itself. */
  public static final int NO_SCOREBOARD = -1;

  /** Returns the lines of PTX from which a conditional branch or exit has come. */
  public Set<Integer> branchingLines() {
    return entries.stream()
        .filter(each -> each.kind == Kind.CONDITIONAL_BRANCH || each.kind == Kind.CONDITIONAL_EXIT)
        .map(Entry::ptxLine)
        .collect(Collectors.toSet());
  }

  /** What an instruction is, as far as that matters here. */
  public enum Kind {
    /** A request of any space, other than the next two. */
    ACCESS,
    /** A load or store at a fixed place in the thread's frame. */
    STACK_LOAD,
    STACK_STORE,
    CONDITIONAL_BRANCH,
    JUMP,
    CONDITIONAL_EXIT,
    /** The end of a thread or of a function. */
    EXIT,
    CALL,
    /** Arithmetic, by its unit. */
    INTEGER,
    FLOAT,
    MULTIPLY,
    WIDE_MULTIPLY,
    UNIFORM,
    /** A read of a constant or a special register. */
    FETCH,
    OTHER
  }

  /**
   * One instruction.
   *
   * @param ptxLine the line of PTX that it came from
   * @param sets the scoreboard that counts its result, of which a warp has six
   * @param waits the scoreboards that must be clear before it issues, as bits
   * @param operand the index of a branch's target, or the offset of an access to the stack
   * @param bytes what an access to the stack moves in each lane
   */
  public record Entry(
      Kind kind, int ptxLine, int sets, int waits, int operand, int bytes, BankReads banks) {}
}
