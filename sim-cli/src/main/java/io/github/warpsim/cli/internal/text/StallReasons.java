package io.github.warpsim.cli.internal.text;

import java.util.Map;

/** What Nsight Compute's names for a warp's stalls mean. */
public final class StallReasons {
  private static final Map<String, String> MEANINGS =
      Map.ofEntries(
          Map.entry("long_scoreboard", "data from global, local or texture memory, or a fence"),
          Map.entry("short_scoreboard", "data from shared or constant memory, or a shuffle"),
          Map.entry("wait", "the result of earlier arithmetic"),
          Map.entry("barrier", "other warps to reach a barrier"),
          Map.entry("math_pipe_throttle", "an arithmetic unit that is busy"),
          Map.entry("lg_throttle", "room in the queue of global and local accesses"),
          Map.entry("mio_throttle", "room in the queue of shared-memory accesses"),
          Map.entry("not_selected", "the scheduler, which is issuing for another warp"),
          Map.entry("branch_resolving", "the target of a branch"),
          Map.entry("no_instruction", "the next instruction to be fetched"),
          Map.entry("sleeping", "a sleep or an intrinsic to end"));

  private StallReasons() {}

  /** Returns what a warp waits for, as a noun phrase; empty if the name is unknown. */
  public static String meaning(String reason) {
    return MEANINGS.getOrDefault(reason, "");
  }
}
