package io.github.warpsim.core.internal.step;

import io.github.warpsim.core.internal.exec.Guard;
import io.github.warpsim.core.internal.exec.LaunchState;
import io.github.warpsim.core.internal.exec.Path;
import io.github.warpsim.core.internal.exec.Step;
import io.github.warpsim.core.internal.ir.Emitter;
import io.github.warpsim.core.spi.Site;
import io.github.warpsim.ptx.Instruction;
import java.util.Set;

/**
 * {@code membar} and {@code fence}. An SM's stores are applied in order anyway, so a fence costs
 * time and tells the checks, but moves nothing.
 */
public final class Fence extends Step {
  private static final Set<String> MODIFIERS =
      Set.of("cta", "cluster", "gl", "gpu", "sys", "sc", "acq_rel", "acquire", "release");

  private final Guard guard;
  private final Site.Ordering ordering;
  private final Site.Scope scope;

  private Fence(Guard guard, Site.Ordering ordering, Site.Scope scope) {
    this.guard = guard;
    this.ordering = ordering;
    this.scope = scope;
  }

  /** Returns whether it orders ordinary accesses, and not just one proxy's against another's. */
  public static boolean ordersAccesses(Instruction instruction) {
    return !instruction.has("proxy") && !instruction.has("mbarrier_init");
  }

  public static void lower(Emitter code) {
    Instruction instruction = code.instruction();
    if (ordersAccesses(instruction)) {
      code.allow(MODIFIERS);
      Site.Ordering usual =
          instruction.opcode().equals("membar") ? Site.Ordering.SC : Site.Ordering.ACQ_REL;
      Fence step =
          new Fence(
              code.guard(),
              Sites.named(instruction, Site.Ordering.class, usual),
              Sites.scope(instruction));
      code.markPolling();
      code.emit(() -> step);
    }
  }

  @Override
  public boolean run(Path path) {
    int lanes = guard.lanes(path);
    LaunchState launch = path.warp.launch();
    if (lanes != 0 && scope != Site.Scope.BLOCK) {
      path.warp.stallCycles += launch.fenceCycles;
    }
    if (lanes != 0 && launch.observer != null) {
      launch.observer.fence(path.warp, lanes, ordering, scope);
    }
    return true;
  }
}
