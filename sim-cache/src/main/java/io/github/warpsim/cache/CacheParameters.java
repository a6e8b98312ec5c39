package io.github.warpsim.cache;

import io.github.warpsim.cache.internal.RandomReplacement;
import io.github.warpsim.cache.internal.Recency;
import io.github.warpsim.core.Parameters;
import io.github.warpsim.core.spi.Part;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Reads caches from a chip's parameters, finding policies among the built-in ones and plugins'. */
public final class CacheParameters {
  private static final Map<String, ReplacementPolicy.Factory> REPLACEMENT =
      Map.of(
          "lru",
          Recency.LEAST_RECENTLY_USED,
          "near-lru",
          Recency.NEARLY_LEAST_RECENTLY_USED,
          "fifo",
          Recency.FIRST_IN_FIRST_OUT,
          "random",
          (sets, ways) -> new RandomReplacement());
  private static final Map<String, WritePolicy> WRITE =
      Map.of(
          "write-back", WritePolicy.BACK,
          "write-through", WritePolicy.THROUGH,
          "write-around", WritePolicy.AROUND,
          "write-evict", WritePolicy.EVICT);
  private static final Map<String, FillPolicy> FILL =
      Map.of(
          "sector", FillPolicy.SECTOR,
          "sector-pair", FillPolicy.SECTOR_PAIR,
          "line", FillPolicy.LINE);

  private final Parameters parameters;
  private final List<Part<?>> parts;

  /** The parts are those that plugins offer. */
  public CacheParameters(Parameters parameters, List<Part<?>> parts) {
    this.parameters = parameters;
    this.parts = List.copyOf(parts);
  }

  /** Reads {@code NAME.size}, {@code NAME.ways} and {@code NAME.replacement}. */
  public CacheSpec spec(String name, int lineBytes) {
    return new CacheSpec(
        lines(name + ".size", lineBytes),
        parameters.integer(name + ".ways", 1, CacheSpec.MAX_LINES),
        choose(name + ".replacement", ReplacementPolicy.Factory.class, REPLACEMENT));
  }

  /** Reads a size as a number of lines, and refuses one that would have to be rounded. */
  public int lines(String key, int lineBytes) {
    long bytes = parameters.bytes(key);
    long most = (long) CacheSpec.MAX_LINES * lineBytes;
    if (bytes > most) {
      throw parameters.invalid(key, "a cache can be at most " + (most >> 20) + "MiB");
    }
    long below = bytes - bytes % lineBytes;
    if (below != bytes) {
      throw parameters.invalid(
          key,
          String.format(
              Locale.ROOT,
              "it must be a whole number of %d-byte lines, such as %d or %d",
              lineBytes,
              below,
              below + lineBytes));
    }
    return (int) (bytes / lineBytes);
  }

  /** Returns the write policy that a parameter names. */
  public WritePolicy writePolicy(String key) {
    return choose(key, WritePolicy.class, WRITE);
  }

  /** Returns the fill policy that a parameter names. */
  public FillPolicy fillPolicy(String key) {
    return choose(key, FillPolicy.class, FILL);
  }

  private <T> T choose(String key, Class<T> kind, Map<String, T> builtIn) {
    Map<String, T> known = new HashMap<>(builtIn);
    for (Part<?> part : parts) {
      if (part.kind() == kind) {
        known.putIfAbsent(part.name().toLowerCase(Locale.ROOT), kind.cast(part.value()));
      }
    }
    return parameters.choice(key, known);
  }
}
