package io.github.warpsim.cache;

import io.github.warpsim.cache.internal.ReadMerger;
import io.github.warpsim.cache.internal.SliceMap;
import io.github.warpsim.core.spi.Server;
import java.util.Arrays;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One slice of an L2: its lines, and the units that an access to them waits for. */
final class L2Slice {
  private static final int TURNSTILES = 16;

  final SliceLines lines;
  final @Nullable ReadMerger merger;

  // What reads its lines out, takes stores in, and joins it to other partitions.
  final Server port = new Server();
  final Server input = new Server();
  final Server link = new Server();
  final Server changeLane = new Server();

  private final Server[] turnstiles =
      Stream.generate(Server::new).limit(TURNSTILES).toArray(Server[]::new);

  L2Slice(L2Spec spec, BackingMemory memory, int number) {
    lines = new SliceLines(spec, (spec.cache().lines() + number) / spec.slices(), memory, number);
    merger = spec.mergedReads() > 1 ? new ReadMerger(spec.mergedReads()) : null;
  }

  /** Lines share a few turnstiles for their atomics: only a much-used line keeps one busy. */
  Server turnstile(long place) {
    return turnstiles[(int) (SliceMap.indexInHome(place) % TURNSTILES)];
  }

  void beginLaunch() {
    servers().forEach(Server::reset);
    lines.beginLaunch();
    if (merger != null) {
      merger.clear();
    }
  }

  Stream<Server> servers() {
    return Stream.concat(Stream.of(port, input, link, changeLane), Arrays.stream(turnstiles));
  }
}
