package io.github.warpsim.ptx.internal;

import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the valid name nearest to a mistaken one. */
public final class Spelling {
  /** Mangled names run to thousands of characters, and comparing them is quadratic. */
  private static final int COMPARED_LENGTH = 128;

  private Spelling() {}

  /** Returns {@code ; did you mean 'x'?}, or "" if no candidate is near. */
  public static String hint(String wrong, Stream<String> candidates) {
    return nearest(wrong, candidates).map(name -> "; did you mean '" + name + "'?").orElse("");
  }

  /** Returns the nearest candidate, if any is near. */
  public static Optional<String> nearest(String wrong, Stream<String> candidates) {
    record Candidate(String name, int distance) {}
    int furthest = Math.min(4, wrong.length() / 3 + 1);
    return candidates
        .filter(name -> Math.abs(name.length() - wrong.length()) <= furthest && !name.equals(wrong))
        .map(name -> new Candidate(name, distance(compared(wrong), compared(name))))
        .filter(candidate -> candidate.distance() <= furthest)
        .min(Comparator.comparingInt(Candidate::distance).thenComparing(Candidate::name))
        .map(Candidate::name);
  }

  private static String compared(String name) {
    return name.substring(Math.max(0, name.length() - COMPARED_LENGTH)).toLowerCase(Locale.ROOT);
  }

  /** Counts insertions, deletions, replacements and swaps of neighbours. */
  private static int distance(String a, String b) {
    int[][] cost = new int[a.length() + 1][b.length() + 1];
    for (int i = 0; i <= a.length(); i++) {
      for (int j = 0; j <= b.length(); j++) {
        if (i == 0 || j == 0) {
          cost[i][j] = i + j;
          continue;
        }
        int replace = cost[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        cost[i][j] = Math.min(replace, Math.min(cost[i - 1][j], cost[i][j - 1]) + 1);
        if (i > 1
            && j > 1
            && a.charAt(i - 1) == b.charAt(j - 2)
            && a.charAt(i - 2) == b.charAt(j - 1)) {
          cost[i][j] = Math.min(cost[i][j], cost[i - 2][j - 2] + 1);
        }
      }
    }
    return cost[a.length()][b.length()];
  }
}
