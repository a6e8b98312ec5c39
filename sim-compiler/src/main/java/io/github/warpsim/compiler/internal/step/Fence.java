package io.github.warpsim.compiler.internal.step;

import io.github.warpsim.compiler.internal.ir.Emitter;
import io.github.warpsim.core.Mode;
import io.github.warpsim.core.internal.exec.Guard;
import io.github.warpsim.core.internal.exec.LaunchState;
import io.github.warpsim.core.internal.exec.Path;
import io.github.warpsim.core.internal.exec.Step;
import io.github.warpsim.core.internal.exec.Waitable;
import io.github.warpsim.core.internal.footprint.Touch;
import io.github.warpsim.core.spi.Site;
import io.github.warpsim.ptx.Instruction;
import java.util.Set;

/**
 * {@code membar} and {@code fence}. An SM's stores are applied in order anyway, so a fence costs
 * time and tells the checks, but moves nothing.
 *
 * <p>After a sequentially consistent one, no load may pass the stores before it, so the warp must
 * not go on until their epoch has ended. In timing mode the fence's cost, a trip to L2, sees to
 * that.
 */
public final class Fence extends Step implements Waitable {
  private static final Set<String> MODIFIERS =
      Set.of(
          "cta",
          "cluster",
          "gl",
          "gpu",
          "sys",
          "sc",
          "acq_rel",
          "acquire",
          "release",
          "sync_restrict::shared::cta",
          "sync_restrict::shared::cluster");

  /** Every proxy sees memory alike here, so these fences only tell the checks. */
  private static final Set<String> PROXY_MODIFIERS =
      Set.of(
          ("proxy alias async global shared::cta shared::cluster mbarrier_init async::generic"
                  + " tensormap::generic acquire release cta cluster gpu sys"
                  + " sync_restrict::shared::cta sync_restrict::shared::cluster")
              .split(" "));

  private final int id;
  private final Instruction instruction;
  private final Guard guard;
  private final Site.Ordering ordering;
  private final Site.Scope scope;

  private Fence(
      int id, Instruction instruction, Guard guard, Site.Ordering ordering, Site.Scope scope) {
    this.id = id;
    this.instruction = instruction;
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
              code.id(),
              instruction,
              code.guard(),
              Sites.named(instruction, Site.Ordering.class, usual),
              Sites.scope(code));
      code.markPolling();
      code.emitWaiting(() -> step);
    } else {
      code.allow(PROXY_MODIFIERS);
      if (instruction.has("proxy")) {
        ProxyFence step = new ProxyFence(instruction, code.guard());
        code.emit(() -> step);
      }
    }
  }

  @Override
  public boolean run(Path path) {
    int lanes = guard.lanes(path);
    LaunchState launch = path.warp.launch();
    if (lanes != 0 && launch.observer != null) {
      launch.observer.fence(path.warp, lanes, ordering, scope);
    }
    if (lanes == 0 || scope == Site.Scope.BLOCK) {
      return true;
    }
    path.warp.fenceFlags |= Touch.FENCED | (scope == Site.Scope.SYSTEM ? Touch.SYSTEM : 0);
    path.warp.sm.worker.recordCount(path, id, 1);
    // In a cluster, a flag in shared memory would overtake the stores too.
    boolean waits =
        ordering == Site.Ordering.SC
            || (launch.clusterSize > 1 && ordering != Site.Ordering.ACQUIRE);
    if (waits && launch.info.mode() == Mode.FUNCTIONAL) {
      path.warp.sm.memory.awaitCommit(path, this);
    }
    return path.state == Path.State.READY;
  }

  @Override
  public Instruction instruction() {
    return instruction;
  }

  private static final class ProxyFence extends Step {
    private final Instruction instruction;
    private final Guard guard;

    ProxyFence(Instruction instruction, Guard guard) {
      this.instruction = instruction;
      this.guard = guard;
    }

    @Override
    public boolean run(Path path) {
      int lanes = guard.lanes(path);
      LaunchState launch = path.warp.launch();
      if (lanes != 0 && launch.observer != null) {
        launch.observer.proxyFence(path.warp, lanes, instruction);
      }
      return true;
    }
  }
}
