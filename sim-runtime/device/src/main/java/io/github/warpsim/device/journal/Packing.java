package io.github.warpsim.device.journal;

import io.github.warpsim.runtime.report.Activity;
import io.github.warpsim.runtime.report.Estimate;
import io.github.warpsim.runtime.report.LaunchReport;
import io.github.warpsim.runtime.report.TransferReport;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;

/**
 * How a {@link PackedList} splits its entries into what the rounds of a loop share, and the numbers
 * that advance from round to round.
 *
 * @param <T> an entry of a report
 */
public interface Packing<T> {
  /** Equal launches are one object, and comparing them in any other way is slow. */
  Packing<LaunchReport> LAUNCHES =
      new Packing<>() {
        @Override
        public int numbers() {
          return 0;
        }

        @Override
        public LaunchReport split(LaunchReport launch, long[] numbers) {
          return launch;
        }

        @Override
        public LaunchReport join(LaunchReport template, long[] numbers) {
          return template;
        }

        @Override
        public Map<LaunchReport, Integer> newTemplateMap() {
          return new IdentityHashMap<>();
        }
      };

  Packing<TransferReport> TRANSFERS =
      new Packing<>() {
        @Override
        public int numbers() {
          return 1;
        }

        @Override
        public TransferReport split(TransferReport copy, long[] numbers) {
          numbers[0] = copy.launchesBefore();
          return copy.after(-copy.launchesBefore());
        }

        @Override
        public TransferReport join(TransferReport template, long[] numbers) {
          return template.after((int) numbers[0]);
        }
      };

  Packing<Estimate> ESTIMATES =
      new Packing<>() {
        @Override
        public int numbers() {
          return 2;
        }

        @Override
        public Estimate split(Estimate estimate, long[] numbers) {
          numbers[0] = estimate.launchesBefore();
          numbers[1] = estimate.transfersBefore();
          return estimate.after(-estimate.launchesBefore(), -estimate.transfersBefore());
        }

        @Override
        public Estimate join(Estimate template, long[] numbers) {
          return template.after((int) numbers[0], (int) numbers[1]);
        }
      };

  /** A start is a whole number of picoseconds. */
  Packing<Activity> ACTIVITIES =
      new Packing<>() {
        @Override
        public int numbers() {
          return 2;
        }

        @Override
        public Activity split(Activity activity, long[] numbers) {
          numbers[0] = activity.index().orElse(0);
          numbers[1] = Math.round(activity.start() * 1000);
          return placed(activity, 0, 0);
        }

        @Override
        public Activity join(Activity template, long[] numbers) {
          return placed(template, (int) numbers[0], (double) numbers[1] / 1000);
        }

        private Activity placed(Activity like, int index, double start) {
          return new Activity(
              like.kind(),
              like.index().map(own -> index),
              like.buffer(),
              like.process(),
              like.stream(),
              start,
              like.nanos());
        }
      };

  /** Returns how many numbers an entry has. */
  int numbers();

  /** Fills in an entry's numbers, and returns its template. */
  T split(T entry, long[] numbers);

  /** Undoes {@link #split}. */
  T join(T template, long[] numbers);

  /** Returns an empty map whose keys are templates. */
  default Map<T, Integer> newTemplateMap() {
    return new HashMap<>();
  }
}
