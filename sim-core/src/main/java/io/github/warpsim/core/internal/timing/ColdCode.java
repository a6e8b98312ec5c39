package io.github.warpsim.core.internal.timing;

/**
 * An SM's first fetch of each piece of a kernel, and of the constants that it reads. Nothing is
 * evicted: a loop too long for the instruction caches is timed as if it fitted.
 */
final class ColdCode {
  private final SmSpec spec;
  private final long[] fetchedAt;
  private int streamedTo;

  ColdCode(SmSpec spec, int bundles) {
    this.spec = spec;
    fetchedAt = new long[bundles];
  }

  /** Returns the tick at which the SM has, or had, all of a bundle that a warp asks for now. */
  long fetchedAt(Bundle bundle, long now) {
    if (fetchedAt[bundle.id()] == 0) {
      fetchedAt[bundle.id()] = now + Ticks.nearest(fetchCycles(bundle));
    }
    return fetchedAt[bundle.id()];
  }

  /** Code streams in order, so a jump ahead waits for what lies between, or else for a miss. */
  private double fetchCycles(Bundle bundle) {
    int skipped = Math.max(0, bundle.address() - streamedTo);
    streamedTo = Math.max(streamedTo, bundle.address() + bundle.instructions());
    return Math.min(skipped * spec.coldInstructionCycles, spec.instructionMissCycles)
        + bundle.instructions() * spec.coldInstructionCycles
        + bundle.constantMisses() * spec.constantMissCycles;
  }
}
