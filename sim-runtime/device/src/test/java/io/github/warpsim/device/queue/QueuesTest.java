package io.github.warpsim.device.queue;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.warpsim.device.error.ErrorCode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class QueuesTest {
  private final Health health = new Health();
  private final Queues queues = new Queues(new Sharing(2, 128, 1, 0), health, Set.of());
  private final CommandQueue first = queues.create(true, 0);
  private final CommandQueue second = queues.create(true, 0);

  @Test
  void aQueueRunsInOrder() {
    assertThat(
            ends(
                queues.submit(first, Fake.kernel(100, 0.1)),
                queues.submit(first, Fake.kernel(50, 0.1))))
        .containsExactly(100.0, 150.0);
  }

  @Test
  void theHostIsHeldBackOnceItIsTooFarAheadButNotByWorkThatWaitsForIt() {
    Fake stuck = Fake.kernel(100, 0.1);
    stuck.until = () -> false;
    queues.submit(second, stuck);
    Operation last = null;
    for (int count = 0; count < Queues.MOST_AHEAD + 10; count++) {
      last = queues.submit(first, Fake.kernel(100, 0.1));
    }
    assertThat(last.submittedAt()).isEqualTo(1000);
    assertThat(ends(last)).containsExactly(100.0 * (Queues.MOST_AHEAD + 10));
  }

  @Test
  void smallKernelsRunTogetherAndLargeOnesInTurn() {
    assertThat(
            ends(
                queues.submit(first, Fake.kernel(100, 0.5)),
                queues.submit(second, Fake.kernel(100, 0.5))))
        .containsExactly(100.0, 100.0);
    assertThat(
            ends(
                queues.submit(first, Fake.kernel(100, 1)),
                queues.submit(second, Fake.kernel(100, 1))))
        .containsExactly(200.0, 300.0);
  }

  @Test
  void aKernelStartsInThePlacesThatAnothersLastWaveLeaves() {
    // The first fills the chip for 100, and then half of it for 100.
    assertThat(
            ends(
                queues.submit(first, Fake.kernel(200, 1.5)),
                queues.submit(second, Fake.kernel(30, 0.5))))
        .containsExactly(200.0, 130.0);
  }

  @Test
  void anUrgentKernelOvertakesAnotherWhenItsRunningWaveEnds() {
    Operation slow = queues.submit(first, Fake.kernel(1000, 10));
    queues.hostSpends(130);
    assertThat(ends(slow, queues.submit(queues.create(true, -1), Fake.kernel(50, 1))))
        .containsExactly(1050.0, 250.0);
  }

  @Test
  void kernelsThatNeedOneUnitShareItsRate() {
    Map<String, Double> streaming = Map.of("dram", 1.0);
    assertThat(
            ends(
                queues.submit(first, Fake.kernel(100, 0.2, streaming)),
                queues.submit(second, Fake.kernel(100, 0.2, streaming)),
                queues.submit(queues.create(true, 0), Fake.kernel(100, 0.2, Map.of("issue", 0.9)))))
        .containsExactly(200.0, 200.0, 100.0);
  }

  @Test
  void copiesOverlapWithKernelsAndWithCopiesTheOtherWay() {
    assertThat(
            ends(
                queues.submit(first, Fake.copy(Cost.Resource.UPLOAD, 100)),
                queues.submit(second, Fake.copy(Cost.Resource.UPLOAD, 100)),
                queues.submit(queues.create(true, 0), Fake.copy(Cost.Resource.DOWNLOAD, 100)),
                queues.submit(queues.create(true, 0), Fake.kernel(100, 1))))
        .containsExactly(100.0, 200.0, 100.0, 100.0);
  }

  @Test
  void theLegacyQueueWaitsForBlockingQueuesOnly() {
    assertThat(
            ends(
                queues.submit(first, Fake.kernel(100, 0.1)),
                queues.submit(queues.create(false, 0), Fake.kernel(500, 0.1)),
                queues.submit(queues.legacy(), Fake.kernel(10, 0.1)),
                queues.submit(second, Fake.kernel(10, 0.1))))
        .containsExactly(100.0, 500.0, 110.0, 120.0);
  }

  @Test
  void aQueueWaitsForAnEventOfAnother() {
    queues.submit(first, Fake.kernel(100, 0.1));
    Operation event = queues.mark(first, List.of());
    queues.submit(first, Fake.kernel(1000, 0.1));
    queues.mark(second, List.of(event));
    assertThat(ends(queues.submit(second, Fake.kernel(10, 0.1)))).containsExactly(110.0);
  }

  @Test
  void askingTakesTimeUntilTheWorkHasEnded() {
    Operation kernel = queues.submit(first, Fake.kernel(2500, 1));
    assertThat(
            List.of(
                queues.poll(kernel), queues.poll(kernel), queues.poll(kernel), queues.poll(kernel)))
        .containsExactly(false, false, false, true);
  }

  @Test
  void aKernelCanWaitForALaterOne() {
    Fake waiter = Fake.kernel(10, 0.1);
    Fake signaller = Fake.kernel(100, 0.1);
    Fake next = Fake.kernel(5, 0.1);
    waiter.until = () -> signaller.ran;
    Operation waiting = queues.submit(first, waiter);
    Operation behind = queues.submit(first, next);
    assertThat(next.ran).isFalse();
    assertThat(ends(waiting, behind, queues.submit(second, signaller)))
        .containsExactly(110.0, 115.0, 100.0);
    assertThat(waiter.hang).isNull();
  }

  @Test
  void itHangsIfTheLaterOneFindsNoRoom() {
    Fake waiter = Fake.kernel(10, 1);
    Fake signaller = Fake.kernel(100, 0.1);
    waiter.until = () -> signaller.ran;
    queues.submit(first, waiter);
    queues.submit(second, signaller);
    queues.await(first);
    assertThat(waiter.hang)
        .isEqualTo("; a fake in stream 2 finds no room on the SMs; the host waits for stream 1");
  }

  @Test
  void aFaultDropsLaterWorkAndShowsWhenTheHostWaits() {
    Fake faulty = Fake.kernel(10, 1);
    Fake later = Fake.kernel(10, 1);
    faulty.effect = () -> health.faulted(ErrorCode.ILLEGAL_ADDRESS, "it went astray");
    queues.submit(first, faulty);
    health.require();
    queues.submit(second, later);
    assertThatThrownBy(queues::awaitAll).hasMessageContaining("it went astray");
    assertThatThrownBy(health::require).hasMessageContaining("cudaErrorIllegalAddress");
    assertThat(later.ran).isFalse();
  }

  @Test
  void waitingForWorkThatIsDoneGivesAWaitingKernelATurn() {
    Fake waiter = Fake.kernel(10, 0.1);
    Fake copy = Fake.copy(Cost.Resource.UPLOAD, 10);
    waiter.until = () -> copy.ran;
    queues.submit(first, waiter);
    queues.await(queues.submit(second, copy));
    assertThat(waiter.ran).isTrue();
  }

  @Test
  void aPauseCountsOnlyAsFarAsTheWorkThatIsAskedAfter() {
    queues.setHost(
        new Queues.Host() {
          @Override
          public boolean mayStillAct() {
            return false;
          }

          @Override
          public double takePauseNanos() {
            return 1e9;
          }
        });
    Operation kernel = queues.submit(first, Fake.kernel(5000, 1));
    assertThat(queues.poll(kernel)).isTrue();
    assertThat(queues.poll(kernel)).isTrue();
    assertThat(ends(queues.submit(first, Fake.kernel(10, 1)))).containsExactly(5010.0);
  }

  @Test
  void aLaunchDoesNotStartInWhatRoundingLeavesOfTheChip() {
    List<Operation> thirds = new ArrayList<>();
    for (int i = 0; i < 4; i++) {
      thirds.add(queues.submit(queues.create(true, 0), Fake.kernel(1000, 1.0 / 3)));
    }
    queues.awaitAll();
    assertThat(thirds).extracting(Operation::start).containsExactly(0.0, 0.0, 0.0, 1000.0);
  }

  private List<Double> ends(Operation... operations) {
    queues.awaitAll();
    return Arrays.stream(operations).map(Operation::end).toList();
  }
}
