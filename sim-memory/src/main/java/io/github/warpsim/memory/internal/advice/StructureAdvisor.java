package io.github.warpsim.memory.internal.advice;

import io.github.warpsim.core.Finding;
import io.github.warpsim.core.spi.Advisor;
import io.github.warpsim.core.spi.LaunchProfile;
import java.util.List;

/**
 * Gives the advice that asks for a change to a kernel's structure, unless the launch is too brief
 * to show what that would gain.
 */
public final class StructureAdvisor implements Advisor {
  private final List<Advisor> advisors =
      List.of(
          new AtomicAdvisor(),
          new AccumulatorAdvisor(),
          new DoubleAdvisor(),
          new NarrowLoadAdvisor(),
          new ReloadAdvisor(),
          new ReuseAdvisor(),
          new ReductionAdvisor(),
          new RedundancyAdvisor(),
          new DivergenceAdvisor(),
          new LastWaveAdvisor());

  @Override
  public List<Finding> advise(LaunchProfile profile) {
    return Saving.brief(profile)
        ? List.of()
        : advisors.stream().flatMap(advisor -> advisor.advise(profile).stream()).toList();
  }
}
