package io.github.warpsim.check.internal;

import io.github.warpsim.core.Dim3;
import io.github.warpsim.core.Finding;
import io.github.warpsim.core.Severity;
import io.github.warpsim.core.spi.Access;
import io.github.warpsim.core.spi.LaunchInfo;
import io.github.warpsim.core.spi.UndefinedBits;
import io.github.warpsim.core.spi.UndefinedValues;
import io.github.warpsim.core.spi.WarpView;
import io.github.warpsim.ptx.Instruction;
import io.github.warpsim.ptx.SourceLine;
import io.github.warpsim.ptx.StateSpace;
import io.github.warpsim.ptx.Trait;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Remembers where undefined values came from, and reports those that are used. An origin is the
 * number of a {@link Source}, then the lane that got the value, and then the bit for {@link
 * UndefinedValues#COMPUTED}.
 */
final class UndefinedUses {
  /** Beyond this many, an instruction's values are put down to its latest source. */
  private static final int MOST_SOURCES = 1 << 16;

  private final LaunchInfo launch;
  private final Consumer<Finding> findings;
  private final List<Source> sources = new ArrayList<>();
  private final IdentityHashMap<Instruction, Integer> latest = new IdentityHashMap<>();
  private final Map<String, Integer> unsetRegisters = new HashMap<>();
  private final Map<Key, Tally> tallies = new LinkedHashMap<>();

  private enum Kind {
    /** Unwritten device memory, which may be copied to where it can still be followed. */
    DEVICE,
    /** A load from the stack in an unoptimised build, which copies objects whole. */
    OBJECT,
    /** Any other unwritten memory. */
    MEMORY,
    REGISTER,
    SHUFFLE
  }

  /**
   * One run of an instruction that gave undefined values.
   *
   * @param what says, for each lane that got one, what happened
   */
  private record Source(
      Kind kind, Instruction instruction, String fix, Map<Integer, Supplier<String>> what) {}

  private record Key(SourceLine source, Kind kind, Severity severity) {}

  private static final class Tally {
    final Finding first;
    long count;

    Tally(Finding first) {
      this.first = first;
    }
  }

  UndefinedUses(LaunchInfo launch, Consumer<Finding> findings) {
    this.launch = launch;
    this.findings = findings;
  }

  /** Returns the origin for a lane's load of unwritten memory. */
  int read(CheckedAccess event, int lane, boolean mayBeCopied) {
    Instruction load = event.role.site.instruction();
    StateSpace space = event.access.space();
    Kind kind =
        mayBeCopied
            ? Kind.DEVICE
            : space == StateSpace.LOCAL && load.space() != space ? Kind.OBJECT : Kind.MEMORY;
    AccessText text = AccessText.of(event, lane);
    return origin(
        kind,
        load,
        fix(space),
        lane,
        () -> text.describe(launch) + " reads memory that nothing has written");
  }

  private static String fix(StateSpace space) {
    return switch (space) {
      case SHARED -> "shared memory starts with garbage: store to it first, then pass a barrier";
      case LOCAL -> "initialise the variable or array before reading it";
      default -> "a new allocation holds garbage: copy to it or set it before the launch";
    };
  }

  int unsetRegister(String name, Instruction reader) {
    return unsetRegisters.computeIfAbsent(
        name + ":" + reader.ptxLine(),
        key -> {
          sources.add(
              new Source(
                  Kind.REGISTER,
                  reader,
                  "give the variable a value on every way to this line",
                  Map.of(0, () -> "register " + name + " is read before it is set")));
          return sources.size() - 1 << Stamps.LANE_BITS + 1;
        });
  }

  int absentLane(WarpView warp, int lane, int source, Instruction shuffle) {
    Dim3 block = warp.block().position();
    Dim3 thread = warp.thread(lane);
    String why =
        (warp.liveLanes() >>> source & 1) == 0
            ? "has exited or does not exist"
            : "is not in the mask";
    return origin(
        Kind.SHUFFLE,
        shuffle,
        "keep every lane that is read in the shuffle, with a neutral value if it has no data; or ignore what comes from the others",
        lane,
        () ->
            "block %s, thread %s shuffles from lane %s, which %s"
                .formatted(block, thread, source, why));
  }

  /** Lanes share a source until one comes again. */
  private int origin(
      Kind kind, Instruction instruction, String fix, int lane, Supplier<String> what) {
    Integer number = latest.get(instruction);
    if (number == null
        || sources.get(number).kind != kind
        || (sources.get(number).what.containsKey(lane) && sources.size() < MOST_SOURCES)) {
      number = sources.size();
      sources.add(new Source(kind, instruction, fix, new HashMap<>()));
      latest.put(instruction, number);
    }
    sources.get(number).what.putIfAbsent(lane, what);
    return (number << Stamps.LANE_BITS | lane) << 1;
  }

  /** A lane reads unwritten memory with an instruction through which that cannot be followed. */
  void readAtOnce(CheckedAccess event, int lane) {
    Instruction read = event.role.site.instruction();
    // A tensor core takes whole tiles, of which a part may be masked away later.
    Severity severity = read.is(Trait.ASYNCHRONOUS) ? Severity.WARNING : Severity.ERROR;
    report(
        read(event, lane, false),
        severity,
        read,
        () ->
            severity == Severity.ERROR
                ? ""
                : ", which is a fault unless the results are masked away");
  }

  void used(WarpView warp, int lane, int origin, Instruction instruction, UndefinedValues.Use use) {
    // A lane may well branch on such a value on its way to a result that is dropped.
    Kind kind = source(origin).kind;
    boolean doubtful =
        use == UndefinedValues.Use.CONDITION && (kind == Kind.REGISTER || kind == Kind.SHUFFLE);
    String how =
        switch (use) {
          case CONDITION -> "branches on";
          case ADDRESS -> "takes an address from";
          case OPERAND -> "gives an atomic";
        };
    use(warp, lane, origin, doubtful ? Severity.WARNING : Severity.ERROR, instruction, how);
  }

  void printed(WarpView warp, int lane, int origin, Instruction call) {
    use(warp, lane, origin, Severity.ERROR, call, "prints");
  }

  /**
   * Judges a lane's store to global memory, and returns whether it is at fault.
   *
   * @param whole whether all its bytes are undefined; else they may be a struct's padding
   * @param followed whether its bytes can be marked as unwritten
   */
  boolean stored(
      CheckedAccess event, UndefinedBits data, int lane, boolean whole, boolean followed) {
    Access access = event.access;
    int stored = access.bytes() < Integer.BYTES ? (1 << Byte.SIZE * access.bytes()) - 1 : -1;
    for (int word = 0; word * Integer.BYTES < access.bytes(); word++) {
      int origin = data.origin(lane, word);
      Severity severity =
          (data.bits(lane, word) & stored) == 0 ? null : ofStoring(origin, whole, followed);
      if (severity != null) {
        use(access.warp(), lane, origin, severity, event.role.site.instruction(), "stores");
        return true;
      }
    }
    return false;
  }

  private @Nullable Severity ofStoring(int origin, boolean whole, boolean followed) {
    if ((origin & UndefinedValues.COMPUTED) != 0) {
      return Severity.ERROR;
    }
    return switch (source(origin).kind) {
      case SHUFFLE -> Severity.ERROR;
      case MEMORY -> whole ? Severity.ERROR : null;
      case DEVICE -> whole && !followed ? Severity.ERROR : null;
      case REGISTER -> whole ? Severity.WARNING : null;
      case OBJECT -> null;
    };
  }

  private void use(
      WarpView warp, int lane, int origin, Severity severity, Instruction at, String how) {
    String what = (origin & UndefinedValues.COMPUTED) == 0 ? "that value" : "a result of it";
    report(
        origin,
        severity,
        at,
        () -> "; %s %s %s at %s".formatted(warp.describe(lane), how, what, at.source()));
  }

  /** A line's first use is reported at once, and the rest are counted. */
  private void report(int origin, Severity severity, Instruction at, Supplier<String> use) {
    Source source = source(origin);
    SourceLine line = source.instruction.source();
    Key key = new Key(line, source.kind, severity);
    Tally tally = tallies.get(key);
    if (tally != null) {
      tally.count++;
      return;
    }
    String message =
        Objects.requireNonNull(source.what.get(Stamps.lane(origin >> 1))).get() + use.get();
    String kind = source.kind == Kind.SHUFFLE ? "inactive-lane" : "uninitialized-read";
    Finding finding =
        new Finding(
            kind,
            severity,
            line,
            message,
            source.fix,
            at.source().equals(line) ? null : at.source(),
            1,
            0,
            false);
    tallies.put(key, new Tally(finding));
    // A warning waits, since an error on the same line says more.
    if (severity == Severity.ERROR) {
      findings.accept(finding);
    }
  }

  /** Reports the warnings, and how often each error came again. */
  void finish() {
    tallies.forEach(
        (key, tally) -> {
          if (key.severity == Severity.ERROR
              ? tally.count > 0
              : !tallies.containsKey(new Key(key.source, key.kind, Severity.ERROR))) {
            findings.accept(
                tally.first.withCount(
                    key.severity == Severity.ERROR ? tally.count : tally.count + 1));
          }
        });
  }

  private Source source(int origin) {
    return sources.get(origin >>> Stamps.LANE_BITS + 1);
  }
}
