package io.github.warpsim.device.language;

import io.github.warpsim.core.Finding;
import io.github.warpsim.core.Severity;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Triton's author writes a program over blocks of elements. Its compiler gives the elements to
 * threads, and owns shared memory and its barriers, so a fix that speaks of those is replaced by
 * one that the author can make.
 */
final class TritonFixes {
  private static final Set<String> COMPILERS_OWN =
      Set.of(
          "bank-conflict",
          "constant-divergence",
          "vector-width",
          "repeated-load",
          "slow-reduction",
          "redundant-work",
          "idle-lanes");

  /**
   * A program that tests a counter and then sets it with an atomic, as Triton's locks do. The
   * compiler has every thread load the one value, and only a warp that lags by a whole load's
   * latency could see the new one.
   */
  private static final Pattern LOAD_AND_OWN_ATOMIC =
      Pattern.compile("^(?=.* load )(?=.* atomic ).* by (block \\([\\d,]+\\)).* by \\1");

  private TritonFixes() {}

  static Optional<Finding> adapt(Finding finding) {
    // Apart from spills, local memory holds only the arguments of tl.device_print.
    if (COMPILERS_OWN.contains(finding.kind())
        || (finding.kind().equals("local-memory") && !finding.message().contains("spilled"))) {
      return Optional.empty();
    }
    boolean compilers =
        finding.kind().equals("shared-race")
            || (finding.kind().equals("global-race")
                && LOAD_AND_OWN_ATOMIC.matcher(finding.message()).find());
    return Optional.of(
        new Finding(
            finding.kind(),
            compilers ? Severity.WARNING : finding.severity(),
            finding.source(),
            finding.message(),
            fix(finding),
            finding.related(),
            finding.count(),
            finding.savedNanos(),
            finding.savingTimed()));
  }

  private static String fix(Finding finding) {
    String given = finding.fix();
    return switch (finding.kind()) {
      case "out-of-bounds" ->
          "give the access a mask, such as mask=offsets < n, or a block pointer its boundary_check; and check the strides, and that the tensor is still alive";
      case "misaligned-address" ->
          "check what tl.multiple_of and tl.max_contiguous promise, and any cast of the pointer";
      case "uninitialized-read" ->
          "write the tensor first, or make it with torch.zeros in place of torch.empty; or mask the elements that are not written";
      case "shared-race" ->
          "Triton's compiler places the barriers for shared memory; if results vary, try another num_stages, or another release of Triton";
      case "global-race" ->
          given.contains("tl.")
              ? given
              : "programs run in any order, and a block's elements belong to different threads: give each its own offsets, use tl.atomic_add or its kin, or split the kernel in two";
      case "missing-fence" ->
          "call tl.debug_barrier() after the accesses, and then signal with an atomic, such as tl.atomic_xchg, whose sem is \"release\" or the default";
      case "uncoalesced" -> coalesced(finding.message());
      case "cache-thrashing" ->
          finding.message().startsWith("the L1")
              ? "use smaller block sizes, or load what is read only once with eviction_policy=\"evict_first\""
              : given.replace("the blocks", "the programs");
      case "contended-atomic" ->
          "reduce within the program first, with tl.sum or tl.histogram, and give each program more elements";
      case "accidental-double" -> "unless the precision is needed, keep the values in tl.float32";
      case "last-wave" -> given.replace(" blocks", " programs");
      case "in-the-valley" -> given + "; num_warps and the size of the grid set the warps";
      case "local-memory" ->
          "use smaller block sizes or a larger num_warps, so that each thread holds fewer elements";
      case "low-occupancy" ->
          finding.message().startsWith("the grid")
              ? given.replace(" blocks", " programs")
                  + ": use smaller block sizes, or split a reduction among them"
              : lifted(finding.message());
      default -> given;
    };
  }

  private static String coalesced(String pattern) {
    if (pattern.contains("are adjacent")) {
      return "pad the rows so that their stride is a multiple of 16 elements, and start each block on such a multiple";
    }
    return pattern.contains("scattered")
        ? "sort or group the indices, or load a run of adjacent elements for each"
        : "let one dimension of the block run over at least 128 adjacent bytes: enlarge that block size, or make the tensor contiguous along it";
  }

  private static String lifted(String limit) {
    if (limit.contains("shared memory")) {
      return "lower num_stages, or use smaller block sizes";
    }
    return limit.contains("registers")
        ? "use smaller block sizes, a larger num_warps, or maxnreg"
        : "raise num_warps, and the block sizes with it";
  }
}
