package io.github.warpsim.core.spi;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A counter's name, with a dense index so that counting looks nothing up. Keep it in a field. */
public final class Metric {
  private static final Map<String, Metric> BY_NAME = new LinkedHashMap<>();

  private final String name;
  private final int index;

  private Metric(String name, int index) {
    this.name = name;
    this.index = index;
  }

  /** Returns the one metric of that name: Nsight Compute's, or one starting {@code warpsim__}. */
  public static synchronized Metric of(String name) {
    return BY_NAME.computeIfAbsent(name, key -> new Metric(key, BY_NAME.size()));
  }

  static synchronized List<Metric> all() {
    return List.copyOf(BY_NAME.values());
  }

  /** Returns its name in reports. */
  public String name() {
    return name;
  }

  int index() {
    return index;
  }

  @Override
  public String toString() {
    return name;
  }
}
