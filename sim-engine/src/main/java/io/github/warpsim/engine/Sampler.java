package io.github.warpsim.engine;

import io.github.warpsim.core.internal.exec.Worker;
import io.github.warpsim.core.internal.sampling.ShortCut;
import io.github.warpsim.core.internal.sampling.Steering;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One launch's dealings with those before and after it, on a device that takes short cuts. */
public final class Sampler {
  private final Engine engine;
  private final LaunchDescription info;
  private final Precedents precedents;
  private final Precedents.Keys keys;
  private @Nullable Series series;
  private Series.@Nullable Model model;
  private Set<ShortCut> allowed = Set.of();
  private @Nullable Passage passage;

  /** The launch must be about to start. */
  Sampler(Engine engine, LaunchDescription info) {
    this.engine = engine;
    this.info = info;
    precedents = engine.precedents(info);
    ByteBuffer given = info.launch().parameters();
    keys =
        precedents.keys.computeIfAbsent(
            key(ByteBuffer.allocate(given.limit()).put(0, given, 0, given.limit())), this::derive);
    series = precedents.series.get(keys.shape());
    model = series == null ? null : series.begin(keys.pointers());
  }

  /** Returns a key that is equal for launches of the same code, shape and arguments. */
  public LaunchKey key() {
    return keys.whole();
  }

  /** Returns the same without the arguments that do not steer. */
  public LaunchKey steeredKey() {
    return keys.steered();
  }

  public Steering steering() {
    return precedents.steering;
  }

  /** Returns the short cuts that the code which the launch has run leaves for its repeats. */
  public Set<ShortCut> allowed() {
    return allowed;
  }

  /** Returns the passage of a launch that has ended, or null if it has no time. */
  public @Nullable Passage passage() {
    return passage;
  }

  /** Returns the earlier launch whose time this one may have, if there is one. */
  Series.@Nullable Model model() {
    return model;
  }

  void tried(boolean stands) {
    Objects.requireNonNull(series).tried(stands);
  }

  /** Notes what the host threads have run, once the launch has ended. */
  void ran(List<Worker> workers) {
    allowed = precedents.obstacles.leftBy(workers);
  }

  /** Tells whether a launch of so many instructions, which was timed, is to be a model. */
  boolean wantsModel(long instructions) {
    return instructions >= Series.LEAST_INSTRUCTIONS
        && allowed.contains(ShortCut.EXTRAPOLATE)
        && !info.launch().clustered();
  }

  void measured(Series.Model measured) {
    if (series == null) {
      series = new Series(engine.caches);
      series.begin(keys.pointers());
      precedents.series.put(keys.shape(), series);
    }
    series.measured(measured);
  }

  /** Enters the launch in the caches' history, given the share of it that they have seen. */
  void ended(Passage taken, double timedShare) {
    passage = taken;
    if (timedShare > 0 && timedShare < 1) {
      engine.caches.disturbed();
    }
    int kind = keys.shape().hashCode();
    for (long pointer : keys.pointers()) {
      kind = 31 * kind + (int) (pointer >>> Integer.SIZE);
    }
    engine.caches.launched(keys.steered(), kind, timedShare < 1 ? taken.sweep() : null);
    if (series != null) {
      series.end();
    }
  }

  private Precedents.Keys derive(LaunchKey whole) {
    ByteBuffer steering = precedents.steering.select(info.launch().parameters());
    return new Precedents.Keys(
        whole, key(steering), key(ByteBuffer.allocate(0)), precedents.pointers(steering));
  }

  private LaunchKey key(ByteBuffer arguments) {
    return new LaunchKey(info.launch().with(info.mode(), arguments), engine.limits.stackBytes);
  }
}
