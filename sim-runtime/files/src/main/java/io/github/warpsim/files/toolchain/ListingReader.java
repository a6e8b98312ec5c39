package io.github.warpsim.files.toolchain;

import io.github.warpsim.core.internal.machine.BankReads;
import io.github.warpsim.core.internal.machine.Listing;
import io.github.warpsim.core.internal.machine.Listing.Kind;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import net.fornwall.jelf.ElfException;
import net.fornwall.jelf.ElfFile;
import net.fornwall.jelf.ElfSection;
import net.fornwall.jelf.ElfSymbol;

/**
 * Outlines the kernels of a cubin that was made with {@code -lineinfo}. From Volta on an
 * instruction is 128 bits. Its fields are not published; these were found by comparing ptxas 13.0's
 * output for sm_80, sm_90 and sm_120 with nvdisasm's.
 *
 * @param capability of the chip that the cubin is for, such as 90
 */
@SuppressWarnings("ArrayRecordComponent") // never compared
record ListingReader(byte[] cubin, int capability) {
  private static final String LINES = ".nv_debug_line_sass";
  private static final int INSTRUCTION_BYTES = 16;
  private static final int FIRST_CAPABILITY = 70;
  private static final int LAST_CAPABILITY = 129;

  /** From here on, the low bits of a branch's distance are in a field of their own. */
  private static final int SPLIT_TARGETS = 90;

  private static final int STACK_POINTER = 1;
  private static final int ZERO = 255;
  private static final int ALWAYS = 7;
  private static final int UNCOUNTED = 7;

  /** Returns nothing for a chip or a release of ptxas that encodes its output in another way. */
  Optional<Listing> read(String entry, boolean spills) {
    try {
      return outline(entry, spills);
    } catch (ElfException
        | IndexOutOfBoundsException
        | BufferUnderflowException
        | ArithmeticException unknownFormat) {
      return Optional.empty();
    }
  }

  private Optional<Listing> outline(String entry, boolean spills) {
    ElfFile file = ElfFile.from(cubin);
    ElfSection code = file.firstSectionByName(".text." + entry);
    if (capability < FIRST_CAPABILITY || capability > LAST_CAPABILITY || code == null) {
      return Optional.empty();
    }
    NavigableMap<Integer, Integer> lines = lines(file, code);
    ByteBuffer words = bytes(code);
    List<Listing.Entry> entries = new ArrayList<>();
    for (int at = 0; at < words.limit(); at += INSTRUCTION_BYTES) {
      Map.Entry<Integer, Integer> line = lines.floorEntry(at);
      entries.add(
          decode(
              words.getLong(at),
              words.getLong(at + Long.BYTES),
              at == 0 ? 0 : words.getLong(at - Long.BYTES),
              entries.size(),
              line == null ? 0 : line.getValue()));
    }
    return lines.isEmpty() ? Optional.empty() : Optional.of(new Listing(entries, spills));
  }

  /** A kernel's section also holds the functions that it calls. Each sequence has a relocation. */
  private static NavigableMap<Integer, Integer> lines(ElfFile file, ElfSection code) {
    NavigableMap<Integer, Integer> lines = new TreeMap<>();
    for (String prefix : List.of(".rela", ".rel")) {
      ElfSection relocations = file.firstSectionByName(prefix + LINES);
      if (relocations == null) {
        continue;
      }
      ByteBuffer table = bytes(file.firstSectionByName(LINES));
      ByteBuffer rows = bytes(relocations);
      int rowBytes = (prefix.equals(".rela") ? 3 : 2) * Long.BYTES;
      for (int at = 0; at < rows.limit(); at += rowBytes) {
        ElfSymbol symbol =
            file.getSymbolTableSection()
                .symbols[(int) (rows.getLong(at + Long.BYTES) >>> Integer.SIZE)];
        int place = (int) rows.getLong(at);
        long addend =
            prefix.equals(".rela") ? rows.getLong(at + 2 * Long.BYTES) : table.getLong(place);
        if (file.getSection(symbol.st_shndx).header.sh_offset == code.header.sh_offset) {
          DwarfLines.sequence(table, place)
              .forEach(
                  (offset, line) -> lines.put((int) (symbol.st_value + addend) + offset, line));
        }
      }
    }
    return lines;
  }

  private static ByteBuffer bytes(ElfSection section) {
    return ByteBuffer.wrap(section.getData()).order(ByteOrder.LITTLE_ENDIAN);
  }

  private Listing.Entry decode(long low, long high, long highBefore, int index, int line) {
    Kind kind = kind(low, high);
    int operand =
        switch (kind) {
          case CONDITIONAL_BRANCH, JUMP -> index + 1 + distance(low) / INSTRUCTION_BYTES;
          case STACK_LOAD, STACK_STORE -> (int) (low >> 40);
          default -> 0;
        };
    int sets = field(high, 46, 3);
    // Sizes below 4 are those of bytes and halves.
    int bytes = Integer.BYTES << Math.max(0, field(high, 9, 3) - 4);
    return new Listing.Entry(
        kind,
        line,
        sets == UNCOUNTED ? Listing.NO_SCOREBOARD : sets,
        field(high, 52, 6),
        operand,
        bytes,
        banks(low, high, highBefore));
  }

  private static Kind kind(long low, long high) {
    boolean onStack = field(low, 24, 8) == STACK_POINTER;
    int guard = field(low, 12, 4);
    int opcode = field(low, 0, 9);
    return switch (opcode) {
      // LDL and STL.
      case 0x183 -> onStack ? Kind.STACK_LOAD : Kind.ACCESS;
      case 0x187 -> onStack ? Kind.STACK_STORE : Kind.ACCESS;
      // LD, LDG, ST, STG, STS, LDSM, STSM, LDGSTS, TEX, TLD, and the atomics.
      case 0x180,
          0x181,
          0x185,
          0x186,
          0x188,
          0x03b,
          0x044,
          0x1ae,
          0x160,
          0x166,
          0x18a,
          0x18b,
          0x18c,
          0x18d,
          0x18e,
          0x1a3,
          0x1a6,
          0x1a8,
          0x1a9 ->
          Kind.ACCESS;
      // An LDS that no lane makes only keeps the order of asynchronous copies.
      case 0x184 -> guard == (ALWAYS | 8) ? Kind.OTHER : Kind.ACCESS;
      // BRA may have a second predicate, or a uniform one.
      case 0x147 ->
          guard == ALWAYS && field(high, 23, 3) == ALWAYS && field(low, 9, 3) != 2
              ? Kind.JUMP
              : Kind.CONDITIONAL_BRANCH;
      case 0x143, 0x144 -> Kind.CALL;
      // EXIT and RET.
      case 0x14d, 0x150 -> guard == ALWAYS ? Kind.EXIT : Kind.CONDITIONAL_EXIT;
      // S2R, LDC and the two forms of BMOV.
      case 0x119, 0x182, 0x155, 0x156 -> Kind.FETCH;
      case 0x020, 0x021, 0x023 -> Kind.FLOAT;
      // IMAD, IDP, HADD2.F32 and the HFMA2.MMA that moves a constant, then IMAD.WIDE and IMAD.HI.
      case 0x024, 0x026, 0x030, 0x035 -> Kind.MULTIPLY;
      case 0x025, 0x027 -> Kind.WIDE_MULTIPLY;
      // VIADD, F2FP, I2FP, VIADDMNMX and VIMNMX.
      case 0x036, 0x03e, 0x045, 0x046, 0x048 -> Kind.INTEGER;
      // S2UR and LDCU.
      case 0x1c3, 0x1ac -> Kind.UNIFORM;
      default ->
          opcode < 0x020
              ? Kind.INTEGER
              : opcode >= 0x080 && opcode < 0x100 ? Kind.UNIFORM : Kind.OTHER;
    };
  }

  /**
   * Counts the distinct register operands of the common arithmetic. The instruction before says
   * which of them it leaves in the reuse cache.
   */
  private static BankReads banks(long low, long high, long highBefore) {
    int[] operands = operands(low, high);
    int[] read =
        IntStream.range(0, operands.length)
            .filter(at -> operands[at] != ZERO && field(highBefore, 58 + at, 1) == 0)
            .map(at -> operands[at])
            .distinct()
            .toArray();
    int odd = (int) IntStream.of(read).filter(register -> register % 2 == 1).count();
    return new BankReads(read.length - odd, odd);
  }

  /** An immediate, a constant or a uniform register takes the place of the second or the third. */
  private static int[] operands(long low, long high) {
    int form = field(low, 9, 3);
    int first = field(low, 24, 8);
    int second = form == 1 ? field(low, 32, 8) : ZERO;
    int last = field(high, 0, 8);
    return switch (field(low, 0, 9)) {
      // IADD3, LEA, LOP3, PRMT, SHF, FFMA, IMAD and HFMA2.
      case 0x10, 0x11, 0x12, 0x16, 0x19, 0x23, 0x24, 0x25, 0x27, 0x31 ->
          form == 2 || form == 3 || form == 7
              ? new int[] {first, last}
              : new int[] {first, second, last};
      // SEL, FSEL, FMNMX, FSETP, ISETP, FMUL, HMUL2, VIADD and VIMNMX.
      case 0x07, 0x08, 0x09, 0x0b, 0x0c, 0x20, 0x32, 0x36, 0x48 -> new int[] {first, second};
      // FADD and HADD2.
      case 0x21, 0x30 -> new int[] {first, ZERO, second};
      // MOV.
      case 0x02 -> new int[] {ZERO, second};
      default -> new int[0];
    };
  }

  /** Returns a branch's distance in bytes, from the next instruction. */
  private int distance(long low) {
    int upper = (int) (low >> Integer.SIZE) & ~3;
    return capability < SPLIT_TARGETS ? upper : upper << 8 | field(low, 16, 8) << 2;
  }

  private static int field(long word, int first, int bits) {
    return (int) (word >>> first) & (1 << bits) - 1;
  }
}
