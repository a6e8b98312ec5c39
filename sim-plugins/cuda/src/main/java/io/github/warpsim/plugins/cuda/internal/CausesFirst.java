package io.github.warpsim.plugins.cuda.internal;

import io.github.warpsim.core.Finding;
import io.github.warpsim.core.spi.Advisor;
import io.github.warpsim.core.spi.LaunchProfile;
import io.github.warpsim.plugins.cuda.internal.hierarchy.CacheAdvisor;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Gives several advisors' advice, less what is only a symptom: if uncoalesced or repeated loads
 * account for half of what the L1's thrashing costs, curing them is taken to cure that too.
 */
record CausesFirst(List<Advisor> advisors) implements Advisor {
  private static final Set<String> CAUSES = Set.of("uncoalesced", "repeated-load");

  @Override
  public List<Finding> advise(LaunchProfile profile) {
    List<Finding> all = new ArrayList<>();
    advisors.forEach(advisor -> all.addAll(advisor.advise(profile)));
    double cured =
        all.stream()
            .filter(found -> CAUSES.contains(found.kind()))
            .mapToDouble(Finding::savedNanos)
            .sum();
    all.removeIf(found -> CacheAdvisor.isAboutL1(found) && found.savedNanos() <= 2 * cured);
    return all;
  }

  @Override
  public Map<String, Double> metrics(LaunchProfile profile) {
    Map<String, Double> metrics = new HashMap<>();
    advisors.forEach(advisor -> metrics.putAll(advisor.metrics(profile)));
    return metrics;
  }
}
