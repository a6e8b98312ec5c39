package io.github.warpsim.device.queue;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.inject.Guice;
import com.google.inject.Injector;
import io.github.warpsim.device.journal.Journal;
import io.github.warpsim.device.journal.TimelineRecorder;
import io.github.warpsim.runtime.report.Activity;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class TimelineRecorderTest {
  /** Some commands outlast thousands that start after them, and one waits for the host. */
  @Test
  void activitiesAreInOrderOfTheirStartsWhateverTheOrderOfTheirEnds() {
    Injector injector = Guice.createInjector();
    Journal journal = injector.getInstance(Journal.class);
    TimelineRecorder recorder = injector.getInstance(TimelineRecorder.class);
    Queues queues = TestQueues.heardBy(recorder);
    List<CommandQueue> streams = List.of(queues.create(false, 0), queues.create(false, -1));
    Random random = new Random(1);
    List<Operation> all = new ArrayList<>();
    for (int step = 0; step < 10_000; step++) {
      boolean rare = step % 3000 == 0;
      Fake kernel = Fake.kernel(rare ? 200_000 : 1 + random.nextInt(300), 0.1);
      kernel.effect = () -> journal.filled("data");
      kernel.until = step == 3000 ? () -> all.size() > 5000 : () -> true;
      all.add(
          queues.submit(rare ? queues.create(false, 0) : streams.get(random.nextInt(2)), kernel));
      queues.hostSpends(random.nextInt(200));
      queues.resume();
    }
    queues.drain();
    assertThat(recorder.activities().stream().map(Activity::start).toList())
        .isEqualTo(all.stream().map(Operation::start).sorted(Comparator.naturalOrder()).toList());
  }
}
