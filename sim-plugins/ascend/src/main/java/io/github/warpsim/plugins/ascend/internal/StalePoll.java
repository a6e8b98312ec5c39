package io.github.warpsim.plugins.ascend.internal;

import io.github.warpsim.cache.IncoherentCache;
import io.github.warpsim.core.Finding;
import io.github.warpsim.core.spi.Consistency;
import io.github.warpsim.core.spi.LaunchInfo;
import io.github.warpsim.core.spi.Waiter;
import io.github.warpsim.ptx.ControlFlow;
import io.github.warpsim.ptx.Instruction;
import io.github.warpsim.ptx.StateSpace;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A thread that spins for ever on a value that memory no longer holds. */
record StalePoll(
    LaunchInfo launch,
    Waiter waiter,
    Waiter.Load load,
    Consistency rules,
    StoreWatch.@Nullable MissedStore store) {

  /** Returns nothing if the value neither came from the Data Cache nor is kept in a register. */
  Optional<Finding> finding() {
    Optional<String> filler = rules.filledBy(waiter.warp().block().sm(), load.address());
    boolean hoisted = isHoisted();
    if (IncoherentCache.bypasses(load.site()) || (filler.isEmpty() && !hoisted)) {
      return Optional.empty();
    }
    String message =
        "%s on core %s polls %s for ever: its Data Cache gives %s, but memory holds %s"
            .formatted(
                waiter.warp().describe(Integer.numberOfTrailingZeros(waiter.lanes())),
                waiter.warp().block().sm(),
                place(),
                load.loaded(),
                load.current());
    if (store != null) {
      message +=
          ", stored at %s by block %s, thread %s on core %s"
              .formatted(
                  store.site().source(),
                  launch.grid().position(store.block()),
                  launch.block().position(store.thread()),
                  store.core());
    }
    message += filler.map(access -> ". The line was filled by " + access).orElse("");
    if (hoisted) {
      message += ". The compiler has also hoisted the load out of the loop, so it runs only once";
    }
    Finding finding =
        Finding.error("stale-read", load.site().source(), message, rules.staleReadCure());
    return Optional.of(store == null ? finding : finding.withRelated(store.site().source()));
  }

  private String place() {
    return launch
        .region(StateSpace.GLOBAL, load.address())
        .map(
            buffer -> "byte %s of \"%s\"".formatted(load.address() - buffer.start(), buffer.name()))
        .orElse("0x" + Long.toHexString(load.address()));
  }

  /** Returns whether the loop that spins is in the load's function, and leaves the load out. */
  private boolean isHoisted() {
    Instruction loading = load.site().instruction();
    for (var function : launch.program().functions().values()) {
      if (function.instructions().contains(loading)
          && function.instructions().contains(waiter.instruction())) {
        ControlFlow flow = ControlFlow.of(function, instruction -> false);
        ControlFlow.Loop loop = flow.innermostLoop(flow.blockAt(waiter.instruction().index()));
        return loop != null && !loop.contains(flow.blockAt(loading.index()));
      }
    }
    return false;
  }
}
