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
 * Gives several advisors' advice, less what may be only a symptom. Uncoalesced and repeated
 * accesses thrash the L1, and leave warps waiting as if they were too few. What remains of that is
 * reported once they have been cured.
 */
record CausesFirst(List<Advisor> advisors) implements Advisor {
  private static final Set<String> CAUSES = Set.of("uncoalesced", "repeated-load", "sum-in-memory");

  @Override
  public List<Finding> advise(LaunchProfile profile) {
    List<Finding> all = new ArrayList<>();
    advisors.forEach(advisor -> all.addAll(advisor.advise(profile)));
    double cured =
        all.stream()
            .filter(found -> CAUSES.contains(found.kind()))
            .mapToDouble(Finding::savedNanos)
            .sum();
    // A symptom's saving is a loose bound.
    all.removeIf(found -> isSymptom(found) && found.savedNanos() <= 2 * cured);
    return all;
  }

  private static boolean isSymptom(Finding finding) {
    return finding.kind().equals("low-occupancy") || CacheAdvisor.isAboutL1(finding);
  }

  @Override
  public Map<String, Double> metrics(LaunchProfile profile) {
    Map<String, Double> metrics = new HashMap<>();
    advisors.forEach(advisor -> metrics.putAll(advisor.metrics(profile)));
    return metrics;
  }
}
