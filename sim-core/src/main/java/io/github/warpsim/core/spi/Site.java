package io.github.warpsim.core.spi;

import io.github.warpsim.ptx.Instruction;
import io.github.warpsim.ptx.SourceLine;

/**
 * An instruction that accesses memory, decoded.
 *
 * @param id the instruction's index in {@link LaunchInfo#instructions()}, and its key in {@link
 *     Counters}. An instruction that makes accesses of several kinds has a site for each.
 * @param scope whom a strong access is ordered with
 */
public record Site(
    int id,
    Instruction instruction,
    Operation operation,
    CacheOperator cacheOperator,
    Ordering ordering,
    Scope scope) {

  /** What an access does. */
  public enum Operation {
    LOAD,
    STORE,
    /** An atomic whose old value is used. */
    ATOMIC,
    /** An atomic whose old value is not: {@code red}, or an {@code atom} with a dead result. */
    REDUCTION,
    PREFETCH,
    TEXTURE;

    public boolean isAtomic() {
      return this == ATOMIC || this == REDUCTION;
    }

    public boolean writes() {
      return this == STORE || isAtomic();
    }
  }

  /** PTX's cache operators. Eviction hints are among the instruction's modifiers. */
  public enum CacheOperator {
    DEFAULT,
    CA,
    CG,
    CS,
    LU,
    CV,
    /** The read-only path, with no other operator. */
    NC,
    WB,
    WT
  }

  /** The memory model's semantics of an access or a fence. */
  public enum Ordering {
    WEAK,
    VOLATILE,
    RELAXED,
    ACQUIRE,
    RELEASE,
    ACQ_REL,
    SC
  }

  /** The threads that an ordering applies to. */
  public enum Scope {
    BLOCK,
    DEVICE,
    SYSTEM
  }

  public SourceLine source() {
    return instruction.source();
  }
}
