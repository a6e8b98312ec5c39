package io.github.warpsim.cli.engine;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * A random structured program, as PTX and as plain Java that runs one thread at a time. It mixes
 * uniform and varying values with branches, loops that lanes leave early, guards, calls and memory,
 * which is all that the compiler's fast paths depend on.
 */
final class RandomProgram {
  /**
   * Variables, of which each thread stores all at its end, and words of global and of shared
   * scratch.
   */
  static final int VARIABLES = 6;

  static final int SCRATCH = 4;

  private final SplittableRandom random;
  private final StringBuilder ptx = new StringBuilder();
  private final Statement body;
  private int labels;

  /** One thread's state. */
  record Thread(int[] variables, int[] scratch) {}

  private enum Outcome {
    NEXT,
    BREAK,
    CONTINUE
  }

  private interface Statement {
    Outcome run(Thread thread);
  }

  RandomProgram(long seed) {
    random = new SplittableRandom(seed);
    body = sequence(3, -1);
  }

  /** Variable 0 starts as the thread's index, 1 as its block's, and the others as their number. */
  int[] evaluate(int block, int thread) {
    int[] variables = IntStream.range(0, VARIABLES).toArray();
    variables[0] = thread;
    variables[1] = block;
    body.run(new Thread(variables, new int[2 * SCRATCH]));
    return variables;
  }

  String ptx() {
    StringBuilder start = new StringBuilder();
    StringBuilder end = new StringBuilder();
    for (int v = 0; v < VARIABLES; v++) {
      start.append(
          "mov.u32 %%v%d, %s;\n".formatted(v, v == 0 ? "%tid.x" : v == 1 ? "%ctaid.x" : v));
      end.append("st.global.u32 [%%out+%d], %%v%d;\n".formatted(4 * v, v));
    }
    return """
        .version 8.0
        .target sm_90
        .address_size 64
        .func (.reg .b32 y) fold(.reg .b32 x) {
          .reg .pred %%p;
          mov.u32 y, 0;
          and.b32 x, x, 3;
        again:
          setp.eq.u32 %%p, x, 0;
          @%%p ret;
          add.u32 y, y, x;
          sub.u32 x, x, 1;
          bra again;
        }
        .visible .entry random(.param .u64 results, .param .u64 words) {
          .reg .b32 %%v<%d>, %%n<%d>, %%t, %%u, %%own;
          .shared .align 4 .b8 tile[1024];
          .reg .b64 %%out, %%scratch, %%a;
          .reg .pred %%p;
          mov.u32 %%t, %%ctaid.x;
          mov.u32 %%u, %%ntid.x;
          mul.lo.u32 %%t, %%t, %%u;
          mov.u32 %%u, %%tid.x;
          add.u32 %%t, %%t, %%u;
          mov.u32 %%own, tile;
          mad.lo.u32 %%own, %%u, 16, %%own;
          ld.param.u64 %%out, [results];
          mad.wide.u32 %%out, %%t, %d, %%out;
          ld.param.u64 %%scratch, [words];
          mad.wide.u32 %%scratch, %%t, %d, %%scratch;
        %s%s%s  ret;
        }
        """
        .formatted(VARIABLES, labels + 1, 4 * VARIABLES, 4 * SCRATCH, start, ptx, end);
  }

  private Statement sequence(int depth, int loop) {
    List<Statement> statements = new ArrayList<>();
    for (int count = 2 + random.nextInt(4); count > 0; count--) {
      statements.add(statement(depth, loop));
    }
    return thread ->
        statements.stream()
            .map(statement -> statement.run(thread))
            .filter(outcome -> outcome != Outcome.NEXT)
            .findFirst()
            .orElse(Outcome.NEXT);
  }

  private Statement statement(int depth, int loop) {
    int kind = random.nextInt(depth == 0 ? 10 : 15);
    return switch (kind) {
      case 0, 1 -> arithmetic();
      case 2 -> constant();
      case 3 -> guarded();
      case 4 -> access();
      case 5 -> call();
      case 6 -> loop < 0 ? constant() : leave(loop);
      case 7, 8, 9 -> sharedAccess();
      case 10, 11, 12 -> branch(depth, loop);
      default -> loop(depth);
    };
  }

  private Statement arithmetic() {
    int target = variable();
    int a = variable();
    int b = variable();
    line("mad.lo.u32 %%v%d, %%v%d, 3, %%v%d;", target, a, b);
    return effect(t -> t.variables[target] = 3 * t.variables[a] + t.variables[b]);
  }

  private Statement constant() {
    int target = variable();
    int value = random.nextInt(100);
    line("mov.u32 %%v%d, %d;", target, value);
    return effect(t -> t.variables[target] = value);
  }

  private Statement guarded() {
    Predicate<Thread> condition = condition();
    int target = variable();
    line("@!%%p add.u32 %%v%d, %%v%d, 7;", target, target);
    return effect(t -> t.variables[target] += condition.test(t) ? 0 : 7);
  }

  private Statement access() {
    int index = variable();
    int data = variable();
    line("and.b32 %%t, %%v%d, %d; mad.wide.u32 %%a, %%t, 4, %%scratch;", index, SCRATCH - 1);
    if (random.nextBoolean()) {
      line("st.global.u32 [%%a], %%v%d;", data);
      return effect(t -> t.scratch[t.variables[index] & SCRATCH - 1] = t.variables[data]);
    }
    line("ld.global.u32 %%v%d, [%%a];", data);
    return effect(t -> t.variables[data] = t.scratch[t.variables[index] & SCRATCH - 1]);
  }

  /** Fixed offsets from one register, so that neighbouring loads are grouped. */
  private Statement sharedAccess() {
    int word = random.nextInt(SCRATCH);
    int data = variable();
    if (random.nextBoolean()) {
      line("st.shared.u32 [%%own+%d], %%v%d;", 4 * word, data);
      return effect(t -> t.scratch[SCRATCH + word] = t.variables[data]);
    }
    line("ld.shared.u32 %%v%d, [%%own+%d];", data, 4 * word);
    return effect(t -> t.variables[data] = t.scratch[SCRATCH + word]);
  }

  private Statement call() {
    int target = variable();
    int argument = variable();
    line("call (%%v%d), fold, (%%v%d);", target, argument);
    return effect(
        t -> t.variables[target] = IntStream.rangeClosed(0, t.variables[argument] & 3).sum());
  }

  private Statement leave(int loop) {
    Predicate<Thread> condition = condition();
    boolean breaks = random.nextBoolean();
    line("@%%p bra %s%d;", breaks ? "end" : "top", loop);
    return t -> !condition.test(t) ? Outcome.NEXT : breaks ? Outcome.BREAK : Outcome.CONTINUE;
  }

  private Statement branch(int depth, int loop) {
    int label = labels++;
    Predicate<Thread> condition = condition();
    line("@!%%p bra else%d;", label);
    Statement then = sequence(depth - 1, loop);
    line("bra end%d; else%d:", label, label);
    Statement otherwise = sequence(depth - 1, loop);
    line("end%d:", label);
    return t -> (condition.test(t) ? then : otherwise).run(t);
  }

  private Statement loop(int depth) {
    int label = labels++;
    int count = variable();
    line("and.b32 %%n%d, %%v%d, 3; top%d:", label, count, label);
    line(
        "sub.s32 %%n%d, %%n%d, 1; setp.lt.s32 %%p, %%n%d, 0; @%%p bra end%d;",
        label, label, label, label);
    Statement inside = sequence(depth - 1, label);
    line("bra top%d; end%d:", label, label);
    return effect(
        t -> {
          int left = t.variables[count] & 3;
          while (left > 0 && inside.run(t) != Outcome.BREAK) {
            left--;
          }
        });
  }

  /** Sets the predicate to one bit of a variable. */
  private Predicate<Thread> condition() {
    int source = variable();
    int bit = 1 << random.nextInt(3);
    line("and.b32 %%t, %%v%d, %d; setp.ne.u32 %%p, %%t, 0;", source, bit);
    return t -> (t.variables[source] & bit) != 0;
  }

  private static Statement effect(Consumer<Thread> action) {
    return thread -> {
      action.accept(thread);
      return Outcome.NEXT;
    };
  }

  private int variable() {
    return random.nextInt(VARIABLES);
  }

  private void line(String format, Object... arguments) {
    ptx.append(String.format(Locale.ROOT, format, arguments)).append('\n');
  }
}
