package io.github.warpsim.device.order;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.warpsim.core.Severity;
import io.github.warpsim.core.Vocabulary;
import io.github.warpsim.core.internal.footprint.ByteMarks;
import io.github.warpsim.core.internal.footprint.Touch;
import io.github.warpsim.core.internal.footprint.Touch.Kind;
import io.github.warpsim.device.queue.Command;
import io.github.warpsim.device.queue.CommandQueue;
import io.github.warpsim.device.queue.Footprint;
import io.github.warpsim.device.queue.Operation;
import io.github.warpsim.device.queue.Queues;
import io.github.warpsim.device.queue.TestQueues;
import io.github.warpsim.device.setup.Checking;
import io.github.warpsim.memory.internal.space.Allocation;
import io.github.warpsim.memory.internal.space.DeviceMemory;
import io.github.warpsim.ptx.SourceLine;
import io.github.warpsim.runtime.report.ReportedFinding;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class OrderCheckTest {
  private static final int BYTES = 3 * 4096;

  private final DeviceMemory memory = new DeviceMemory();
  private final long buffer = memory.allocate("data", BYTES, Allocation.Kind.HOST).start();
  private final List<ReportedFinding> found = new ArrayList<>();
  private final OrderCheck check =
      new OrderCheck(
          memory, new AllocationSites(memory), Vocabulary.CUDA, found::add, Checking.WHOLE);
  private final Queues queues = TestQueues.heardBy(check);
  private final CommandQueue first = queues.create(true, 0);
  private final CommandQueue second = queues.create(true, 0);
  private int lines;

  @Test
  void theFindingNamesBothOperationsAndTheWait() {
    launch(first, touch(Kind.WRITE, 0, span(0, 64)));
    launch(second, touch(Kind.READ, 0, span(63, 8)));
    assertThat(found).hasSize(1);
    assertThat(found.get(0).message())
        .isEqualTo(
            "k in stream 2 reads offset 63 of \"data\", and k in stream 1 writes it at k.cu:1; nothing orders the two");
    assertThat(found.get(0).fix()).contains("cudaEventRecord in stream 1", "cudaStreamWaitEvent");
    assertThat(found.get(0).place()).contains("k.cu:2");
  }

  @Test
  void aFlagCoversTheDataOnlyAfterAFence() {
    launch(
        first, touch(Kind.WRITE, 0, span(8, 8)), touch(Kind.FLAG_WRITE, Touch.FENCED, span(0, 4)));
    launch(second, touch(Kind.FLAG_READ, 0, span(0, 4)), touch(Kind.READ, 0, span(8, 8)));
    assertThat(found).isEmpty();
    launch(first, touch(Kind.WRITE, 0, span(24, 8)), touch(Kind.FLAG_WRITE, 0, span(16, 4)));
    launch(second, touch(Kind.FLAG_READ, 0, span(16, 4)), touch(Kind.READ, 0, span(24, 8)));
    assertThat(found).hasSize(1);
  }

  @Test
  void theHostMayReadDataOnceItHasReadItsFlag() {
    launch(
        first, touch(Kind.WRITE, 0, span(8, 8)), touch(Kind.FLAG_WRITE, Touch.FENCED, span(0, 4)));
    assertThat(hostAccess(8, 4, false)).isFalse();
    assertThat(hostAccess(0, 4, false)).isTrue();
    assertThat(hostAccess(8, 4, false)).isTrue();
  }

  @Test
  void repeatsTakeNoMoreRoom() {
    List<Integer> sizes = new ArrayList<>();
    for (int round = 0; round < 200; round++) {
      launch(
          first,
          touch(Kind.READ, 0, strided(0, 4, 8, 1000)),
          touch(Kind.WRITE, 0, strided(0, 4, 8, 900)));
      launch(second, touch(Kind.WRITE, 0, strided(4, 4, 8, 1000)));
      sizes.add(check.shadow.size());
    }
    assertThat(found).isEmpty();
    assertThat(sizes.get(199)).isEqualTo(sizes.get(2));
  }

  @Test
  void randomProgramsAgreeWithAPlainModel() {
    int[] verdicts = new int[2];
    for (int seed = 0; seed < 150; seed++) {
      new OrderCheckTest().new Model(new Random(seed), verdicts, false).run();
      new OrderCheckTest().new Model(new Random(seed), verdicts, true).run();
    }
    assertThat(verdicts[0]).as("quiet operations").isGreaterThan(1000);
    assertThat(verdicts[1]).as("racing operations").isGreaterThan(500);
  }

  /** An operation with every operation before it, and the very bytes that it touches. */
  private record Step(Operation operation, int stream, BitSet before, Touch touch, BitSet bytes) {}

  /** CUDA's rules, written out with no clocks: stream 0 is the legacy one, and 3 does not block. */
  private final class Model {
    private final Random random;
    private final int[] verdicts;
    private final List<CommandQueue> streams =
        List.of(queues.legacy(), first, second, queues.create(false, 0));
    private final List<Step> steps = new ArrayList<>();
    private final BitSet awaited = new BitSet();

    /** Whether it mostly repeats a few launches in one stream, whose marks are postponed. */
    private final boolean loops;

    Model(Random random, int[] verdicts, boolean loops) {
      this.loops = loops;
      this.random = random;
      this.verdicts = verdicts;
    }

    void run() {
      for (int i = 0; i < 60; i++) {
        int choice = steps.isEmpty() ? 9 : random.nextInt(12);
        int earlier = steps.size() - 1 - random.nextInt(Math.max(1, Math.min(6, steps.size())));
        if (choice == 0) {
          queues.await(steps.get(earlier).operation);
          include(awaited, earlier);
        } else if (loops && random.nextInt(8) > 0) {
          submit(1, -1, false);
        } else if (choice < 3) {
          host();
        } else {
          submit(random.nextInt(streams.size()), choice < 6 ? earlier : -1, choice == 5);
        }
      }
    }

    private void submit(int stream, int event, boolean branch) {
      BitSet before = (BitSet) awaited.clone();
      for (int i = 0; i < steps.size(); i++) {
        int other = steps.get(i).stream;
        boolean implicit = other == stream || (other * stream == 0 && other + stream < 3);
        if (i == event || (implicit && other >= 0 && !branch)) {
          include(before, i);
        }
      }
      Step repeated = loops && steps.size() > 4 ? steps.get(random.nextInt(4)) : null;
      Kind kind =
          repeated != null
              ? repeated.touch.kind()
              : List.of(Kind.READ, Kind.READ, Kind.WRITE, Kind.REDUCTION).get(random.nextInt(4));
      BitSet bytes = repeated != null ? repeated.bytes : randomBytes();
      Touch touch = repeated != null ? repeated.touch : touch(kind, 0, bytes);
      List<Operation> others = event < 0 ? List.of() : List.of(steps.get(event).operation);
      Command command = kernel(touch);
      found.clear();
      Operation operation =
          branch
              ? queues.submitBranch(streams.get(stream), command, others, "a node")
              : queues.submit(streams.get(stream), command, others);
      List<Integer> races = races(before, kind, bytes);
      assertThat(found.isEmpty()).isEqualTo(races.isEmpty());
      List<Integer> racing = races.stream().map(i -> steps.get(i).touch.source().line()).toList();
      assertThat(found).allMatch(finding -> racing.contains(finding.related().get().line()));
      verdicts[races.isEmpty() ? 0 : 1]++;
      steps.add(new Step(operation, branch ? -1 : stream, before, touch, bytes));
    }

    private void host() {
      int offset = random.nextInt(BYTES - 8);
      int size = 1 + random.nextInt(8);
      Kind kind = random.nextBoolean() ? Kind.WRITE : Kind.READ;
      assertThat(hostAccess(offset, size, kind.writes()))
          .isEqualTo(races(awaited, kind, span(offset, size)).isEmpty());
    }

    private List<Integer> races(BitSet before, Kind kind, BitSet bytes) {
      return IntStream.range(0, steps.size())
          .filter(i -> !before.get(i) && steps.get(i).bytes.intersects(bytes))
          .filter(i -> kind == Kind.WRITE || kind != steps.get(i).touch.kind())
          .boxed()
          .toList();
    }

    private void include(BitSet set, int step) {
      set.or(steps.get(step).before);
      set.set(step);
    }

    private BitSet randomBytes() {
      int start = random.nextInt(BYTES);
      return switch (random.nextInt(3)) {
        case 0 -> span(start, 1 + random.nextInt(1 << random.nextInt(14)));
        case 1 -> strided(start & ~3, 4, 32, 1 + random.nextInt(300));
        default -> random.ints(20, 0, BYTES).collect(BitSet::new, BitSet::set, BitSet::or);
      };
    }
  }

  private boolean hostAccess(int offset, int bytes, boolean writes) {
    return check.host().check(buffer + offset, bytes, writes, CallSite.UNKNOWN, Severity.ERROR);
  }

  private void launch(CommandQueue queue, Touch... touches) {
    queues.submit(queue, kernel(touches));
  }

  private static Command kernel(Touch... touches) {
    return Command.instant("k", new Footprint(List.of(touches), "k", 0), () -> {});
  }

  /** Each touch has a line of its own. Its bytes come through two sets, as from two threads. */
  private Touch touch(Kind kind, int flags, BitSet bytes) {
    ByteMarks[] halves = {new ByteMarks(), new ByteMarks()};
    for (int at = bytes.nextSetBit(0), run = 0; at >= 0; run++) {
      int end = Math.min(bytes.nextClearBit(at), at + 200);
      halves[run % 2].add(buffer + at, buffer + end);
      at = bytes.nextSetBit(end);
    }
    halves[0].addAll(halves[1]);
    return new Touch(kind, flags, new SourceLine("k.cu", ++lines), halves[0].ranges());
  }

  private static BitSet span(int start, int bytes) {
    return strided(start, bytes, 0, 1);
  }

  private static BitSet strided(int start, int bytes, int stride, int count) {
    BitSet set = new BitSet();
    IntStream.range(0, count).forEach(i -> set.set(start + i * stride, start + i * stride + bytes));
    return set.get(0, BYTES);
  }
}
