package io.github.warpsim.engine;

import io.github.warpsim.core.internal.exec.CompiledKernel;
import io.github.warpsim.core.internal.sampling.Obstacles;
import io.github.warpsim.core.internal.sampling.Recent;
import io.github.warpsim.core.internal.sampling.Steering;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** What is known of a kernel that may save work on its launches. */
final class Precedents {
  private static final int MOST_SHAPES = 16;
  private static final int MOST_KEYS = 64;

  /** The addresses of buffers lie between these. */
  private static final long LOWEST_POINTER = 1L << 40;

  private static final long HIGHEST_POINTER = 1L << 47;

  final Steering steering;
  final Obstacles obstacles;

  /** The series of its long launches, by all but their arguments. */
  final Map<LaunchKey, Series> series = new Recent<>(MOST_SHAPES);

  /** The keys of its latest launches. A repeat gets the same objects, which compare at once. */
  final Map<LaunchKey, Keys> keys = new Recent<>(MOST_KEYS);

  private final int[] pointerOffsets;

  /**
   * A launch with all its arguments, with those that steer it, and with none.
   *
   * @param pointers those among the arguments that steer it
   */
  record Keys(LaunchKey whole, LaunchKey steered, LaunchKey shape, List<Long> pointers) {}

  Precedents(CompiledKernel kernel) {
    steering = new Steering(kernel);
    obstacles = new Obstacles(kernel, steering);
    pointerOffsets =
        IntStream.range(0, kernel.parameterBytes() / Long.BYTES)
            .map(word -> word * Long.BYTES)
            .filter(offset -> !kernel.parameterOffsets().contains(offset + Integer.BYTES))
            .toArray();
  }

  /** Returns the words among some arguments that look like pointers. */
  List<Long> pointers(ByteBuffer arguments) {
    List<Long> pointers = new ArrayList<>();
    for (int offset : pointerOffsets) {
      long word = offset + Long.BYTES <= arguments.limit() ? arguments.getLong(offset) : 0;
      if (word >= LOWEST_POINTER && word < HIGHEST_POINTER) {
        pointers.add(word);
      }
    }
    return pointers;
  }
}
