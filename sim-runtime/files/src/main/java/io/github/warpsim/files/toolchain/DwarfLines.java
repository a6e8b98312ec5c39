package io.github.warpsim.files.toolchain;

import java.nio.ByteBuffer;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Reads the DWARF 2 line program in which ptxas gives the PTX line of each machine instruction. */
final class DwarfLines {
  private static final int EXTENDED = 0;
  private static final int COPY = 1;
  private static final int ADVANCE_ADDRESS = 2;
  private static final int ADVANCE_LINE = 3;

  // Offsets in the header.
  private static final int LINE_BASE = 12;
  private static final int LINE_RANGE = 13;
  private static final int OPCODE_BASE = 14;

  private DwarfLines() {}

  /**
   * Returns one sequence's lines, each by the offset at which it starts.
   *
   * @param start where the sequence's address is in the table, which is what a relocation names
   */
  static NavigableMap<Integer, Integer> sequence(ByteBuffer table, int start) {
    int unit = 0;
    while (unit + Integer.BYTES + table.getInt(unit) < start) {
      unit += Integer.BYTES + table.getInt(unit);
    }
    int lineBase = table.get(unit + LINE_BASE);
    int lineRange = Byte.toUnsignedInt(table.get(unit + LINE_RANGE));
    int opcodeBase = Byte.toUnsignedInt(table.get(unit + OPCODE_BASE));
    NavigableMap<Integer, Integer> lines = new TreeMap<>();
    int address = 0;
    int line = 1;
    table.position(start + Long.BYTES);
    while (true) {
      int opcode = Byte.toUnsignedInt(table.get());
      if (opcode >= opcodeBase) {
        address += (opcode - opcodeBase) / lineRange;
        line += lineBase + (opcode - opcodeBase) % lineRange;
        lines.put(address, line);
        continue;
      }
      switch (opcode) {
        // The only one after the address is the end of the sequence.
        case EXTENDED -> {
          return lines;
        }
        case COPY -> lines.put(address, line);
        case ADVANCE_ADDRESS -> address += leb128(table, false);
        case ADVANCE_LINE -> line += leb128(table, true);
        default -> {
          for (int left = table.get(unit + OPCODE_BASE + opcode); left > 0; left--) {
            leb128(table, false);
          }
        }
      }
    }
  }

  private static int leb128(ByteBuffer bytes, boolean signed) {
    long value = 0;
    int bits = 0;
    byte next;
    do {
      next = bytes.get();
      value |= (long) (next & 0x7F) << bits;
      bits += 7;
    } while (next < 0);
    return (int) (signed ? value << -bits >> -bits : value);
  }
}
