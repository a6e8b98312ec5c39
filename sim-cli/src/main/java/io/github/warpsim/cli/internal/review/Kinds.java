package io.github.warpsim.cli.internal.review;

import io.github.warpsim.cli.internal.text.Wildcards;
import io.github.warpsim.runtime.report.Report;
import io.github.warpsim.runtime.report.ReportedFinding;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The kinds of finding that a user may mean. Plugins add their own, so the list is never whole. */
final class Kinds {
  /** Each kind of docs/findings.md, and what it means in one sentence. */
  static final Map<String, String> MEANINGS =
      """
      out-of-bounds: An access lies outside its buffer or variable.
      misaligned-address: An address is not a multiple of the access's size.
      uninitialized-read: A value is read before anything has set it.
      uninitialized-copy: A copy gives the host device memory that nothing has written.
      lane-outside-mask: A lane passes a warp-wide call a mask that leaves that lane out.
      shared-race: Two threads access the same shared memory, at least one writes, and nothing orders them.
      global-race: Two threads access the same global memory, at least one writes, and nothing orders them.
      async-misuse: An accumulator is used before its wait, an mbarrier expects too few bytes, or a block ends before its bulk copy.
      non-finite: Arithmetic makes an infinity from finite values, or a NaN from numbers.
      missing-fence: Data is handed to another thread without the fence that makes it visible.
      stale-read: A load may get an old copy of the data from a cache.
      missing-wait: Two operations, or the host and a copy, touch the same bytes, one writes, and no wait orders them.
      use-after-free: A buffer is used after it is freed, or freed in a stream that has not waited for its last use.
      barrier-divergence: The threads of a block do not all reach the same barrier.
      invalid-tensor-copy: The chip refuses a copy through a tensor map, for its descriptor or its coordinates.
      cluster-exit: A block exits while others of its cluster still use its shared memory.
      hang: No thread can progress, or the launch passed its limit of instructions.
      trap: The kernel trapped, failed an assertion or overflowed its stack.
      wrong-output: A buffer differs from what the workload expects.
      ignored-defines: A workload gives macros, but its source is PTX.
      unsupported-atomic: The chip has no such atomic operation in this memory.
      unset-constant: A constant variable is read but was never set.
      texture-written: A launch stores to the data of a texture that it also reads.
      warp-synchronous: The code relies on a warp's lanes running in lockstep, which later chips do not promise.
      pending-launches: More threads launch kernels than the device runtime has room for.
      refused-launch: A launch was refused, and the program never asked for the error.
      failed-call: A call to the runtime failed in a way that shows a fault in the program.
      interrupted: The run was interrupted before the launch finished.
      printf-overflow: A launch printed more than the buffer holds, so some output was lost.
      unavailable-feature: The kernel uses an instruction or a name that the real chip lacks.
      unsynchronized-zero-copy: The host uses pinned or managed memory without waiting for the launch that uses it.
      invalid-copy: The result of a copy is undefined.
      bad-dcci-address: A cache maintenance instruction names an address outside every buffer.
      inactive-lane: A shuffle reads from a lane that is not active.
      unreliable-atomic-result: The chip does not reliably return the old value of this atomic.
      uncoalesced: Global accesses move more bytes than the threads use.
      bank-conflict: Lanes meet in a bank of shared memory, so the access takes extra passes.
      constant-divergence: Lanes load different constant addresses, so the load takes extra passes.
      local-memory: An array or spilled registers are kept in local memory.
      low-occupancy: Too few warps are resident to keep any unit busy.
      contended-atomic: Many atomics take turns at a few addresses.
      sum-in-memory: A running result is stored to global memory at every step of a loop.
      accidental-double: Floats are widened to double and narrowed again.
      repeated-load: Data is loaded again that could stay in registers or shared memory.
      slow-reduction: Combining a block's values in shared memory takes much of the time.
      redundant-work: All the lanes of a warp compute the same value in a loop.
      idle-lanes: Instructions run with many of a warp's lanes switched off.
      last-wave: The last blocks of a grid run while most SMs are idle.
      tiny-launches: A kernel is launched many times for less work than a launch costs.
      cache-thrashing: Data is evicted from a cache and then fetched again.
      in-the-valley: Fewer active warps would run faster, as their data would stay in the cache.
      costly-dcci: Cache maintenance takes much of the launch's time.
      missed-overlap: A copy and a kernel share no data, and could run at the same time.
      pageable-transfer: Copies from or to pageable host memory would be faster if it were pinned.
      zero-copy-reuse: A launch goes over a buffer in mapped host memory several times.
      uncached-reuse: Data that is read again bypasses the cache.
      vector-width: Wider accesses would move the same data in fewer requests.
      """
          .lines()
          .map(line -> line.split(": ", 2))
          .collect(Collectors.toUnmodifiableMap(parts -> parts[0], parts -> parts[1]));

  static final List<String> BUILT_IN = MEANINGS.keySet().stream().sorted().toList();

  private Kinds() {}

  /** Returns the built-in kinds, and any other that these reports have. */
  static List<String> known(List<Report> reports) {
    Stream<String> seen =
        reports.stream().flatMap(report -> report.findings().stream()).map(ReportedFinding::kind);
    return Stream.concat(BUILT_IN.stream(), seen).distinct().toList();
  }

  /** Returns the test of a kind, in either case and with {@code *} for anything. */
  static Predicate<String> matcher(String pattern) {
    Predicate<String> test = Wildcards.text(pattern.toLowerCase(Locale.ROOT));
    return kind -> test.test(kind.toLowerCase(Locale.ROOT));
  }
}
