package io.github.warpsim.engine;

import io.github.warpsim.core.internal.exec.FindingLog;
import io.github.warpsim.core.internal.exec.LaunchState;
import io.github.warpsim.core.spi.Check;
import io.github.warpsim.core.spi.Observer;
import io.github.warpsim.core.spi.TimingObserver;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** The observers of one launch. Those that run within a budget leave when it is spent. */
final class Watch {
  private final LaunchState launch;
  private final LaunchDescription info;
  private final CheckBudget budget;
  private final long allowance;
  private final List<Observer> all = new ArrayList<>();
  private final List<Observer> budgeted = new ArrayList<>();
  private long checked;

  /** Starts the checks, and makes them the launch's observer. */
  Watch(
      LaunchState launch,
      LaunchDescription info,
      List<Check> checks,
      CheckBudget budget,
      boolean lifted,
      FindingLog findings) {
    this.launch = launch;
    this.info = info;
    this.budget = budget;
    allowance = lifted ? Long.MAX_VALUE : budget.allowance(info.grid(), info.block());
    for (Check check : checks) {
      if (!check.withinBudget() || check.always()) {
        all.add(check.watch(info, findings));
      } else if (allowance > 0) {
        Observer observer = check.watch(info, findings);
        all.add(observer);
        budgeted.add(observer);
      }
    }
    if (all.isEmpty()) {
      return;
    }
    showToAll();
    launch.timingObservers =
        all.stream()
            .filter(TimingObserver.class::isInstance)
            .map(TimingObserver.class::cast)
            .toList();
    launch.observedInStep = all.size() > budgeted.size() || !launch.timingObservers.isEmpty();
  }

  private void showToAll() {
    launch.observer = Observers.of(List.copyOf(all));
    launch.undefinedValues =
        all.stream()
            .map(Observer::undefinedValues)
            .filter(Objects::nonNull)
            .findFirst()
            .orElse(null);
  }

  /** Takes the warp instructions executed so far, while no SM runs. */
  void progressed(long executed) {
    if (budgeted.isEmpty() || executed < CheckBudget.SAMPLE || allowance == Long.MAX_VALUE) {
      return;
    }
    long cost = executed + (CheckBudget.TENSOR_WEIGHT - 1) * launch.tensorObserved;
    double expected = (double) cost * (double) launch.grid.count() / (double) launch.blocksObserved;
    if (expected > (double) allowance) {
      checked = executed;
      budget.spend(cost - executed);
      budgeted.forEach(Observer::launchEnded);
      all.removeAll(budgeted);
      budgeted.clear();
      showToAll();
      info.spaces().stopTrackingWrites();
    }
  }

  /** Ends the watch, and returns how many of the launch's warp instructions were checked. */
  long end(long executed) {
    all.forEach(Observer::launchEnded);
    checked = budgeted.isEmpty() ? checked : executed;
    budget.settle(checked, executed, info.instructions().size());
    return checked;
  }
}
