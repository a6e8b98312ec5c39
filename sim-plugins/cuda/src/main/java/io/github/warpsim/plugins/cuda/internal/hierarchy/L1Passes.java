package io.github.warpsim.plugins.cuda.internal.hierarchy;

import io.github.warpsim.core.spi.Request;

/**
 * How many passes through the L1 a global or local request takes: the most that its tag banks, its
 * data banks or the path to the registers need. The rules reproduce the rates of an H100's hits at
 * 44 strides (tools/probes/memory_rates.cu).
 */
final class L1Passes {
  private static final int WORD_BYTES = 4;
  private static final long EVEN_BITS = 0x5555_5555_5555_5555L;

  private L1Passes() {}

  static int of(Request request, int tagBanks) {
    int registers = Math.max(1, request.bytesPerLane() / WORD_BYTES);
    if (request.lineCount() <= 1) {
      return registers;
    }
    int common = -1;
    for (int index = 0; index != request.lineCount(); index++) {
      common &= request.words(index);
    }
    // If one data bank has a word of every line, no bank of either kind has more.
    int passes =
        common != 0
            ? request.lineCount()
            : Math.max(ofTags(request, tagBanks), dataPasses(request));
    return Math.max(registers, passes);
  }

  /** Each bank looks up a line in a pass. A line's bank is a hash of all its address bits. */
  static int ofTags(Request request, int banks) {
    long counts = 0;
    for (int index = 0; index != request.lineCount(); index++) {
      long address = request.line(index);
      int low = Long.bitCount(address & ~EVEN_BITS) & 1;
      int high = Long.bitCount(address & EVEN_BITS) & 1;
      counts += 1L << Short.SIZE * ((high << 1 | low) & banks - 1);
    }
    int most = 0;
    for (; counts != 0; counts >>>= Short.SIZE) {
      most = Math.max(most, (char) counts);
    }
    return most;
  }

  /**
   * The data lies in the banks of shared memory, so the same word of two lines is a conflict. This
   * counts for all 32 banks at once: {@code ones} holds bit 0 of each count, and so on.
   */
  private static int dataPasses(Request request) {
    int ones = 0;
    int twos = 0;
    int fours = 0;
    int eights = 0;
    int sixteens = 0;
    int thirtyTwos = 0;
    for (int index = 0; index != request.lineCount(); index++) {
      int words = request.words(index);
      thirtyTwos |= words & ones & twos & fours & eights & sixteens;
      sixteens ^= words & ones & twos & fours & eights;
      eights ^= words & ones & twos & fours;
      fours ^= words & ones & twos;
      twos ^= words & ones;
      ones ^= words;
    }
    if (thirtyTwos != 0) {
      return 32;
    }
    int leaders = narrow(-1, sixteens);
    leaders = narrow(narrow(narrow(narrow(leaders, eights), fours), twos), ones);
    int bank = Integer.numberOfTrailingZeros(leaders);
    return (sixteens >>> bank & 1) << 4
        | (eights >>> bank & 1) << 3
        | (fours >>> bank & 1) << 2
        | (twos >>> bank & 1) << 1
        | (ones >>> bank & 1);
  }

  /** Keeps the banks whose count has this bit, if any has. */
  private static int narrow(int banks, int bit) {
    return (banks & bit) != 0 ? banks & bit : banks;
  }
}
