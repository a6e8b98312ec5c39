package io.github.warpsim.plugins.ascend.internal;

import io.github.warpsim.cache.IncoherentCache;
import io.github.warpsim.core.Finding;
import io.github.warpsim.core.spi.AccessSample;
import io.github.warpsim.core.spi.Advisor;
import io.github.warpsim.core.spi.LaunchProfile;
import io.github.warpsim.core.spi.Region;
import io.github.warpsim.core.spi.Request;
import io.github.warpsim.core.spi.Site;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Finds a buffer that is only read and would fit the Data Cache, yet is fetched again and again:
 * either its loads go around the cache, or data that is used once pushes it out.
 */
record PathAdvisor(Limits limits) implements Advisor {
  private static final int REFETCHES = 2;

  @Override
  public List<Finding> advise(LaunchProfile profile) {
    Map<Region, List<AccessSample>> buffers = Estimates.byBuffer(profile);
    List<Finding> findings = new ArrayList<>();
    buffers.forEach(
        (buffer, samples) -> advise(profile, buffer, samples, buffers).ifPresent(findings::add));
    return findings;
  }

  private Optional<Finding> advise(
      LaunchProfile profile,
      Region buffer,
      List<AccessSample> samples,
      Map<Region, List<AccessSample>> all) {
    int capacity = limits.cacheLines(profile.launch().resources());
    long lines = (buffer.bytes() + Request.LINE_BYTES - 1) / Request.LINE_BYTES;
    double fetches =
        (double) Estimates.sum(profile, samples, AscendMetrics.READ_GM)
            / (lines * Estimates.coresUsed(profile.launch()));
    if (lines > capacity
        || fetches < REFETCHES
        || samples.stream().anyMatch(each -> each.site().operation().writes())) {
      return Optional.empty();
    }
    double saved = Estimates.waitNanos(profile, samples) * (1 - 1 / fetches) / 2;
    if (!Estimates.matters(profile, saved)) {
      return Optional.empty();
    }
    Site site = samples.get(0).site();
    String message =
        String.format(
            Locale.ROOT,
            "\"%s\" fits the %d KiB Data Cache, but each core fetches it %.1f times",
            buffer.name(),
            capacity * Request.LINE_BYTES / 1024,
            fetches);
    if (samples.stream().allMatch(each -> each.site().cacheOperator() == Site.CacheOperator.CG)) {
      return Optional.of(
          Finding.advice(
              "uncached-reuse",
              site.source(),
              message + ", because asc_ldcg keeps nothing",
              "this launch never writes it, so read it with asc_ldca",
              saved));
    }
    String cures =
        all.entrySet().stream()
            .filter(other -> other.getKey().bytes() > (long) capacity * Request.LINE_BYTES)
            .flatMap(
                other ->
                    other.getValue().stream()
                        .filter(each -> pollutes(profile, each))
                        .map(each -> cure(other.getKey(), each.site())))
            .distinct()
            .collect(Collectors.joining(", and "));
    return cures.isEmpty()
        ? Optional.empty()
        : Optional.of(
            Finding.advice(
                "cache-thrashing",
                site.source(),
                message + ", because data that is used once pushes it out",
                cures,
                saved));
  }

  private static boolean pollutes(LaunchProfile profile, AccessSample sample) {
    return !IncoherentCache.bypasses(sample.site())
        && profile.counters().get(sample.site().id(), AscendMetrics.SECTOR_HITS) == 0;
  }

  private static String cure(Region buffer, Site site) {
    return (site.operation().writes()
            ? "write \"%s\" with asc_stcg at %s"
            : "read \"%s\" with asc_ldcg at %s")
        .formatted(buffer.name(), site.source());
  }
}
