package io.github.warpsim.cli.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.warpsim.core.Dim3;
import io.github.warpsim.runtime.Kernel;
import io.github.warpsim.runtime.LaunchConfig;
import io.github.warpsim.runtime.Pointer;
import io.github.warpsim.runtime.Simulator;
import io.github.warpsim.runtime.report.LaunchReport;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Holds addresses and guards that are linear in {@code threadIdx}, which a warp computes with
 * scalars, to the same kernel computed lane by lane. Its indices often wrap round within a warp.
 */
class LinearFormsTest {
  private static final int WORDS = 1 << 15;

  private static final List<Dim3> BLOCKS =
      List.of(
          new Dim3(96, 1, 1),
          new Dim3(32, 3, 1),
          new Dim3(16, 6, 1),
          new Dim3(20, 5, 1),
          new Dim3(4, 4, 5),
          new Dim3(5, 3, 7),
          new Dim3(1, 70, 1),
          new Dim3(48, 2, 1));

  /** Indices start near these, where signed or unsigned numbers wrap round. */
  private static final int[] EDGES = {0, Integer.MIN_VALUE, 1 << 20};

  private static final String HEAD =
      """
      .version 8.0
      .target sm_90
      .address_size 64
      .visible .entry linear(.param .u64 from, .param .u64 to, .param .u32 pitch) {
        .reg .b32 %x, %y, %z, %block, %pitch, %own, %sum, %word, %lap, %r<200>;
        .reg .b64 %from, %to, %out, %rd<200>;
        .reg .pred %again, %p<200>;
        .shared .align 4 .b8 cells[16384];
        ld.param.u64 %from, [from]; ld.param.u64 %to, [to]; ld.param.u32 %pitch, [pitch];
        mov.u32 %x, %tid.x; mov.u32 %y, %tid.y; mov.u32 %z, %tid.z; mov.u32 %block, %ctaid.x;
        mov.u32 %sum, 0;
      """;

  /** A register that is set twice has no linear form. */
  private static final String PLAIN = "add.u32 %x, %x, 0; add.u32 %y, %y, 0; add.u32 %z, %z, 0;";

  private static final String TAIL =
      """
        mad.lo.u32 %own, %block, 8, %z; mad.lo.u32 %own, %own, 70, %y; mad.lo.u32 %own, %own, 96, %x;
        mad.wide.u32 %out, %own, 4, %to;
        st.global.u32 [%out], %sum;
        ret;
      }
      """;

  @Test
  void resultsCountersAndFaultsAreThoseOfLaneLoops() {
    int completed = 0;
    for (int seed = 0; seed < 40; seed++) {
      String body = new Body(new Random(seed)).text();
      Dim3 block = BLOCKS.get(seed % BLOCKS.size());
      List<Object> linear = outcome(HEAD + body + TAIL, block, 0);
      assertThat(linear)
          .as(body)
          .isEqualTo(outcome(HEAD.stripTrailing() + PLAIN + "\n" + body + TAIL, block, 3));
      completed += linear.size() > 1 ? 1 : 0;
    }
    assertThat(completed).isBetween(12, 38);
  }

  /** Takes how many instructions each warp runs that are not to count. */
  private static List<Object> outcome(String ptx, Dim3 block, int extra) {
    try (Simulator gpu = BothWays.chip().set("sm.count", "1").check(false).build()) {
      Pointer from = gpu.memory().upload("from", IntStream.range(0, WORDS).toArray());
      int results = 3 * 8 * 70 * 96;
      Pointer to = gpu.memory().malloc("to", 4L * results);
      Kernel kernel = gpu.loadPtx(ptx, "linear.ptx").kernel("linear");
      kernel.setRegisters(64);
      LaunchReport report =
          kernel.launch(LaunchConfig.of(new Dim3(3, 1, 1), block), from.plus(2L * WORDS), to, 37);
      if (!report.completed()) {
        return List.of(gpu.report().findings().get(0).message());
      }
      return List.of(
          report.warpInstructions() - extra * 3 * ((block.count() + 31) / 32),
          report.metrics().getOrDefault("l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum", 0),
          gpu.memory().download(to, 4 * results));
    }
  }

  /** Random statements that add what they load to a sum, each under a linear guard. */
  private static final class Body {
    private final Random random;
    private final StringBuilder text = new StringBuilder();
    private int names;

    Body(Random random) {
      this.random = random;
    }

    String text() {
      for (int statement = 0; statement < 3; statement++) {
        String skip = "SKIP" + statement;
        boolean signed = random.nextBoolean();
        int edge = EDGES[random.nextInt(EDGES.length)];
        String index = index(edge);
        // Mostly, the lanes on one side of the edge are left out.
        String side = set("p", "setp.ge.s32", set("r", "sub.u32", index, edge), 0);
        String guard =
            random.nextInt(8) == 0 ? predicate() : set("p", "and.pred", predicate(), side);
        if (random.nextBoolean()) {
          String address = address(index, edge, signed);
          line("mov.u32 %word, 1; @" + guard + " ld.global.u32 %word, [" + address + "];");
        } else {
          line("@!" + guard + " bra " + skip + "; mov.u32 %lap, %x; LOOP" + statement + ":");
          String address = address(index, edge, signed);
          line("ld.global.u32 %word, [" + address + "]; add.u32 %sum, %sum, %word;");
          line(
              "shr.u32 %lap, %lap, 2; setp.ne.u32 %again, %lap, 0; @%again bra LOOP"
                  + statement
                  + ";");
          line("ld.global.u32 %word, [" + address + "+8];");
        }
        line("mad.lo.u32 %sum, %sum, 3, %word; " + skip + ":");
      }
      String cell = set("r", "mad.lo.u32", set("r", "mad.lo.u32", "%z", 7, "%y"), 96, "%x");
      String own = set("r", "mad.lo.u32", cell, 4, set("r", "mov.u32", "cells"));
      String fits = set("p", "setp.lt.u32", cell, 4096);
      line(
          "@"
              + fits
              + " st.shared.u32 ["
              + own
              + "], %x; @"
              + fits
              + " ld.shared.u32 %word, ["
              + own
              + "];");
      line("@" + fits + " add.u32 %sum, %sum, %word;");
      return text.toString();
    }

    /** Returns an index within some thousands of an edge. */
    private String index(int edge) {
      String value = set("r", "mad.lo.s32", "%block", small(), edge + 4 * small());
      for (String axis : List.of("%x", "%y", "%z")) {
        value =
            switch (random.nextInt(6)) {
              case 0 -> set("r", "add.s32", axis, value);
              case 1 -> set("r", "sub.s32", value, set("r", "shl.b32", axis, random.nextInt(4)));
              case 2 -> set("r", "mad.lo.s32", axis, "%pitch", value);
              case 3 -> set("r", "add.s32", value, set("r", "not.b32", axis));
              case 4 -> set("r", "mad.lo.s32", set("r", "neg.s32", axis), "%block", value);
              default -> set("r", "mad.lo.s32", small(), axis, value);
            };
      }
      return value;
    }

    /**
     * Returns the address of the element that is as far from the middle as an index from its edge.
     */
    private String address(String index, int edge, boolean signed) {
      String type = signed ? "s32" : "u32";
      String start =
          set("rd", "sub.s64", "%from", 4 * (signed ? edge : Integer.toUnsignedLong(edge)));
      String address =
          switch (random.nextInt(3)) {
            case 0 -> set("rd", "mad.wide." + type, index, 4, start);
            case 1 -> set("rd", "add.s64", set("rd", "mul.wide." + type, 4, index), start);
            default ->
                set(
                    "rd",
                    "add.s64",
                    start,
                    set("rd", "shl.b64", set("rd", "cvt.s64." + type, index), 2));
          };
      return random.nextBoolean()
          ? address
          : set(
              "rd",
              "sub.s64",
              address,
              set("rd", "mul.wide.s32", "%y", set("r", "shl.b32", "%pitch", 2)));
    }

    private String predicate() {
      List<String> tests = new ArrayList<>();
      for (int test = 0; test < 2; test++) {
        int edge = EDGES[random.nextInt(EDGES.length)];
        String relation = List.of("lt", "le", "gt", "ge", "eq", "ne").get(random.nextInt(6));
        String opcode = "setp." + relation + (random.nextBoolean() ? ".s32" : ".u32");
        String index = random.nextInt(6) == 0 ? set("r", "add.u32", "%block", edge) : index(edge);
        int bound = edge + random.nextInt(-2, 3) * random.nextInt(8);
        tests.add(
            random.nextBoolean() ? set("p", opcode, index, bound) : set("p", opcode, bound, index));
      }
      String logic = List.of("and", "or", "or", "xor").get(random.nextInt(4));
      String both = set("p", logic + ".pred", tests.get(0), tests.get(1));
      return random.nextInt(4) == 0 ? set("p", "not.pred", both) : both;
    }

    private int small() {
      return random.nextInt(-9, 10);
    }

    /** Adds an instruction that sets a new register of a kind, and returns the register. */
    private String set(String kind, String opcode, Object... sources) {
      String register = "%" + kind + names++;
      line(
          opcode
              + " "
              + register
              + Stream.of(sources).map(source -> ", " + source).collect(Collectors.joining())
              + ";");
      return register;
    }

    private void line(String line) {
      text.append(line).append('\n');
    }
  }
}
