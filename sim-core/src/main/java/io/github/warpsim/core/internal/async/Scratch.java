package io.github.warpsim.core.internal.async;

/** Room for one warp's copy. Each host thread has its own. */
final class Scratch {
  private static final ThreadLocal<Scratch> OWN = ThreadLocal.withInitial(Scratch::new);

  final long[] sources = new long[Integer.SIZE];
  final long[] destinations = new long[Integer.SIZE];
  final long[] addresses = new long[Integer.SIZE];
  final int[] words = new int[Accesses.PLANES.length * Integer.SIZE];
  final int[] spareWords = new int[words.length];

  private Scratch() {}

  static Scratch own() {
    return OWN.get();
  }
}
