package io.github.warpsim.memory.internal.advice;

import io.github.warpsim.core.FixTerm;
import io.github.warpsim.core.Vocabulary;

/** Names the pattern of a wasteful global access, and its cure. */
final class GlobalPatterns {
  /** A lone access with a stride up to this is taken for one field of a struct. */
  private static final int SHORT_STRIDE = 64;

  private static final long FAR_APART = 1L << 31;

  private GlobalPatterns() {}

  /**
   * Says what is wrong with an access.
   *
   * @param granule the alignment that the chip's rule wants
   */
  static Diagnosis diagnose(AddressPattern pattern, int granule, Vocabulary words) {
    int bytes = pattern.sample().bytes();
    if (pattern.sample().site().instruction().opcode().equals("wmma")) {
      return new Diagnosis(
          "wmma moves a fragment a few bytes of each row at a time",
          "pass the tile through shared memory, with 16 bytes a lane along its rows, and use the fragments there");
    }
    if (pattern.distinct() == 1) {
      return new Diagnosis(
          "every lane uses one address, and this chip cannot broadcast from global memory",
          "keep the value in constant or shared memory");
    }
    if (pattern.dense()) {
      return dense(pattern, granule, words);
    }
    if (pattern.stride() == bytes) {
      return new Diagnosis(
          "the warp covers %s separate runs of about %s bytes"
              .formatted(pattern.runs(), pattern.distinct() * bytes / pattern.runs()),
          "make %s a multiple of 32, and pad each row to a multiple of %s bytes%s"
              .formatted(
                  words.of(FixTerm.BLOCK_WIDTH), granule, words.aside(FixTerm.PITCHED_ALLOCATION)));
    }
    if (pattern.stride() > SHORT_STRIDE) {
      return new Diagnosis(
          "neighbouring lanes are " + pattern.describeStride() + " apart, as down a column",
          "let %s run along a row: swap the indices, or let a warp share each row; if the other side needs columns, as in a transpose, pass a tile through shared memory"
              .formatted(words.of(FixTerm.THREAD_INDEX)));
    }
    if (pattern.stride() > 0) {
      return new Diagnosis(
          "neighbouring lanes are "
              + pattern.describeStride()
              + " apart, as in one field of an array of structs",
          "keep what is used together in an array of its own (a struct of arrays), so that lane i takes element i");
    }
    long span = pattern.highest() - pattern.lowest() + bytes;
    return new Diagnosis(
        "the lanes' addresses are scattered over "
            + (span < FAR_APART ? span + " bytes" : "gigabytes, or several buffers"),
        pattern.sample().site().operation().isAtomic() && span <= ReloadAdvisor.SHARED_BYTES
            ? "accumulate in shared memory, and add each block's totals once"
            : "sort or group the indices so that a warp's are near each other, or let a whole warp work on each item");
  }

  /**
   * Says what is wrong with accesses that take the parts of one stride in turn.
   *
   * @param oneLine whether they are all on one source line, as the steps of an unrolled loop are
   */
  static Diagnosis struct(AddressPattern pattern, boolean oneLine, Vocabulary words) {
    int bytes = pattern.sample().bytes();
    long size = pattern.strideByLane();
    if (oneLine && size >= 4L * bytes) {
      return new Diagnosis(
          "each lane goes through its own %s bytes, %s at a time: an array of structs, or a run of elements for each thread"
              .formatted(size, bytes),
          "use a struct of arrays; for runs, interleave the threads (element i + k * %s), or move 16 bytes at a time"
              .formatted(words.of(FixTerm.BLOCK_WIDTH)));
    }
    return new Diagnosis(
        "it is an array of structs of %s bytes, and each access takes one %s-byte field"
            .formatted(size, bytes),
        Long.bitCount(size) == 1 && size <= 16
            ? "use a struct of arrays, or declare the struct %s(%s) and copy it whole"
                .formatted(words.of(FixTerm.ALIGN_QUALIFIER), size)
            : "use a struct of arrays, with one array for each field");
  }

  private static Diagnosis dense(AddressPattern pattern, int granule, Vocabulary words) {
    long offset = pattern.lowest() % granule;
    if (offset != 0) {
      return new Diagnosis(
          "the lanes are adjacent, but start at an offset of %s bytes from a %s-byte boundary"
              .formatted(offset, granule),
          "shift the data or the index so that each warp starts on a multiple of %s bytes, and pad rows to that"
              .formatted(granule));
    }
    if (pattern.step() == pattern.sample().bytes() && pattern.sample().bytes() < 4) {
      return new Diagnosis(
          "this chip coalesces narrow elements poorly or not at all",
          "move four bytes for each lane, as " + words.of(FixTerm.NARROW_VECTORS));
    }
    return new Diagnosis(
        "the lanes cover one range, but not in the order that this chip coalesces",
        "let lane i take element i, and reorder the values in shared memory");
  }
}
