package io.github.warpsim.memory.internal.plan;

import io.github.warpsim.core.spi.Access;
import io.github.warpsim.core.spi.Counters;
import io.github.warpsim.core.spi.Request;
import io.github.warpsim.memory.BankModel;
import io.github.warpsim.memory.Lanes;
import io.github.warpsim.memory.MemoryMetrics;
import io.github.warpsim.memory.MemoryRules;
import org.jspecify.annotations.Nullable;

/** Shared memory: passes through the banks. */
final class SharedPlan extends PatternPlan {
  private final BankModel banks;
  private final MemoryMetrics.Passes metrics;
  private final @Nullable SharedAtomic atomic;

  SharedPlan(Access first, MemoryRules rules, Lanes lanes) {
    super(first, rules.banks().period(), lanes);
    banks = rules.banks();
    metrics = MemoryMetrics.shared(operation);
    atomic = operation.isAtomic() ? SharedAtomic.of(first.site(), rules) : null;
  }

  @Override
  void apply(Access access, Request request, Counters counters) {
    Answer answer = answer(access);
    request.setPasses(answer.passes);
    request.setExcess(answer.excess);
    answer.count(id, metrics, counters);
    counters.add(id, MemoryMetrics.SHARED_WAVEFRONTS, answer.passes);
    counters.add(id, MemoryMetrics.SHARED_IDEAL, answer.passes - answer.excess);
  }

  @Override
  void work(Access access, Answer answer) {
    readLanes(access);
    int ideal = banks.idealPasses(lanes);
    if (atomic == null) {
      answer.passes = banks.passes(lanes);
    } else {
      answer.passes = atomic.passes(lanes, banks);
      ideal *= atomic.passesPerRound();
    }
    answer.excess = Math.max(0, answer.passes - ideal);
  }
}
