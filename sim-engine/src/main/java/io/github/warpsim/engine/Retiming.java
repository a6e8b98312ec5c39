package io.github.warpsim.engine;

import io.github.warpsim.core.Utilisation;
import io.github.warpsim.core.internal.exec.Worker;
import io.github.warpsim.core.internal.sampling.ShortCut;
import io.github.warpsim.core.internal.timing.Profile;
import io.github.warpsim.core.spi.MemoryHierarchy;
import io.github.warpsim.core.spi.Metric;
import io.github.warpsim.core.spi.Relief;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/**
 * Finds what a launch that has just ended would save if some of its costs were ideal. An {@link
 * Excerpt} is timed as it is and with those costs relieved, which shows how the SMs' own time
 * changes. A few SMs do not fill the units that all of them share, so the launch's own use of those
 * is scaled by how the excerpt's changes.
 */
final class Retiming implements Profile.Retimer {
  /** An excerpt may have this many warp instructions, or else a small part of the launch's. */
  private static final long ALWAYS_CHEAP = 200_000;

  private static final long LEAST_TIMES_SMALLER = 32;

  /** How many times its expected size an excerpt may turn out to be. */
  private static final long UNEVENNESS = 3;

  /** About what it costs to start an excerpt, and to assemble one instruction. */
  private static final long SETUP = 50_000;

  private static final long SETUP_PER_INSTRUCTION = 100;

  private static final List<String> SHARED_UNITS = List.of("l2", "crossbar", "host-link");
  private static final Metric DRAM_READS = Metric.of("dram__sectors_read.sum");
  private static final Metric DRAM_WRITES = Metric.of("dram__sectors_write.sum");
  private static final Metric L2_READS = Metric.of("lts__t_sectors_srcunit_tex_op_read.sum");
  private static final Metric L2_WRITES = Metric.of("lts__t_sectors_srcunit_tex_op_write.sum");

  private final Engine engine;
  private final LaunchDescription info;
  private final Profile real;
  private final long instructions;
  private final List<Worker> workers;
  private Excerpt.@Nullable Run baseline;
  private boolean failed;

  /** Whether the launch found most of its data in the L2, where the excerpt must find it too. */
  private boolean warm;

  /**
   * The time that the SMs need if nothing else holds them up, and the busiest shared unit's. A
   * launch takes between the larger and their sum, which is written as a norm of the two with some
   * power.
   */
  private record Limits(double inSms, double shared) {
    private static final double STEP = 1.05;
    private static final double HIGHEST_POWER = 8;

    double nanos(double power) {
      return Math.pow(Math.pow(inSms, power) + Math.pow(shared, power), 1 / power);
    }

    /** Returns the power that gives a launch's known time. */
    double powerFor(double known) {
      double power = 1;
      while (power < HIGHEST_POWER && nanos(power) > known) {
        power *= STEP;
      }
      return power;
    }
  }

  /** Takes the launch's profile, its warp instructions, and the host threads that ran it. */
  Retiming(
      Engine engine,
      LaunchDescription info,
      Profile real,
      long instructions,
      List<Worker> workers) {
    this.engine = engine;
    this.info = info;
    this.real = real;
    this.instructions = instructions;
    this.workers = workers;
  }

  @Override
  public OptionalDouble timeSaved(Map<Integer, Relief> reliefs) {
    LaunchKey shape =
        new LaunchKey(
            info.launch().with(info.mode(), ByteBuffer.allocate(0)), engine.limits.stackBytes);
    Retimings.Question question = new Retimings.Question(shape, Map.copyOf(reliefs));
    OptionalDouble known = engine.retimings.known(question, real.activeNanos());
    if (known.isPresent() || failed) {
      return known;
    }
    Excerpt excerpt = Excerpt.of(engine, info, instructions);
    Optional<Excerpt.Run> before =
        isCheap(excerpt) && isRepeatable() ? baseline(excerpt) : Optional.empty();
    Optional<Excerpt.Run> after = before.flatMap(unused -> run(excerpt, question.reliefs()));
    if (after.isEmpty()) {
      failed = true;
      return OptionalDouble.empty();
    }
    Limits now = limits(excerpt, before.get(), before.get());
    double power = now.powerFor(real.activeNanos());
    double share = limits(excerpt, before.get(), after.get()).nanos(power) / now.nanos(power);
    double saved = real.activeNanos() * Math.max(0, 1 - share);
    engine.retimings.remember(question, real.activeNanos(), saved);
    return OptionalDouble.of(saved);
  }

  private boolean isCheap(Excerpt excerpt) {
    int runs = baseline == null ? 3 : 1;
    return excerpt.instructions() <= Math.max(ALWAYS_CHEAP, instructions / LEAST_TIMES_SMALLER)
        && engine.retimings.affords(runs * cost(excerpt));
  }

  private long cost(Excerpt excerpt) {
    return excerpt.instructions() + SETUP + SETUP_PER_INSTRUCTION * info.instructions().size();
  }

  /**
   * Tells whether its blocks need no others, have no effect but their stores, and would make the
   * same accesses again.
   */
  private boolean isRepeatable() {
    Precedents kernel = engine.precedents(info);
    return !info.launch().clustered()
        && kernel.obstacles.leftBy(workers).contains(ShortCut.EXTRAPOLATE)
        && !info.spaces().wroteInputOf(kernel.steering::steers);
  }

  private Optional<Excerpt.Run> baseline(Excerpt excerpt) {
    if (baseline == null) {
      Optional<Excerpt.Run> cold = run(excerpt, Map.of());
      warm =
          cold.filter(run -> 2 * total(real, DRAM_READS) < inWholeLaunch(run, DRAM_READS))
              .isPresent();
      // An excerpt with far less than its share of the work does not stand for the launch.
      baseline =
          (warm ? run(excerpt, Map.of()) : cold)
              .filter(run -> UNEVENNESS * run.instructions() >= excerpt.instructions())
              .orElse(null);
    }
    return Optional.ofNullable(baseline);
  }

  private Optional<Excerpt.Run> run(Excerpt excerpt, Map<Integer, Relief> reliefs) {
    MemoryHierarchy hierarchy = engine.retimings.hierarchy(engine.architecture);
    if (!warm) {
      hierarchy.flush();
    }
    engine.retimings.spend(cost(excerpt));
    return excerpt.run(hierarchy, reliefs, UNEVENNESS * excerpt.instructions());
  }

  /** Returns what would limit the launch, given how its excerpt ran before and after a change. */
  private Limits limits(Excerpt excerpt, Excerpt.Run before, Excerpt.Run after) {
    double inSms = after.profile().activeNanos() * excerpt.smShare() * timesLarger(after);
    if (excerpt.isWholeLaunch()) {
      return new Limits(inSms, 0);
    }
    double shared = busyNanos(real, "dram") * dramLeft(before, after);
    for (String unit : SHARED_UNITS) {
      double left = ratio(busyNanos(after.profile(), unit), busyNanos(before.profile(), unit));
      shared = Math.max(shared, busyNanos(real, unit) * left);
    }
    return new Limits(inSms, shared);
  }

  /**
   * Returns the share of the launch's DRAM traffic that would be left. An excerpt has the L2 to
   * itself and evicts nothing, so it shows only the first read of each sector. The other reads and
   * the writes are taken to fall as the L2's own traffic does.
   */
  private double dramLeft(Excerpt.Run before, Excerpt.Run after) {
    double reads = total(real, DRAM_READS);
    double writes = total(real, DRAM_WRITES);
    double firstReads = Math.min(reads, inWholeLaunch(after, DRAM_READS));
    double otherReads = Math.max(0, reads - inWholeLaunch(before, DRAM_READS));
    double written = left(before, after, L2_WRITES);
    double readsLeft =
        warm ? reads : firstReads + otherReads * Math.min(left(before, after, L2_READS), written);
    double writesLeft =
        Math.max(writes * written, Math.min(writes, inWholeLaunch(after, L2_WRITES)));
    return ratio(readsLeft + writesLeft, reads + writes);
  }

  private static double left(Excerpt.Run before, Excerpt.Run after, Metric metric) {
    return ratio(total(after.profile(), metric), total(before.profile(), metric));
  }

  private double inWholeLaunch(Excerpt.Run run, Metric metric) {
    return total(run.profile(), metric) * timesLarger(run);
  }

  private double timesLarger(Excerpt.Run run) {
    return (double) instructions / (double) run.instructions();
  }

  private static double total(Profile profile, Metric metric) {
    return (double) profile.counters().total(metric);
  }

  private static double busyNanos(Profile profile, String unit) {
    return profile.activeNanos()
        * profile.utilisation().stream()
            .filter(each -> each.unit().equals(unit))
            .mapToDouble(Utilisation::fraction)
            .sum();
  }

  private static double ratio(double after, double before) {
    return before == 0 ? 1 : Math.min(1, after / before);
  }
}
