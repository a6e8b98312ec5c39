package io.github.warpsim.ptx;

import static io.github.warpsim.ptx.Snippets.kernel;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.warpsim.ptx.ControlFlow.Block;
import io.github.warpsim.ptx.ControlFlow.Loop;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntPredicate;
import org.junit.jupiter.api.Test;

class ControlFlowTest {
  @Test
  void aJoinPrintedAheadOfItsBranchComesAfterIt() {
    ControlFlow flow = flow("@%p1 bra ELSE; membar.gl; JOIN: ret; ELSE: bra JOIN; trap;");
    assertThat(flow.blocks()).extracting(Block::first).containsExactly(0, 1, 3, 2);
    assertThat(flow.immediatePostDominator(0)).isEqualTo(3);
    assertThat(flow.immediatePostDominator(3)).isEqualTo(-1);
    assertThat(flow.immediateDominator(3)).isZero();
    assertThat(flow.blockAt(4)).isEqualTo(-1);
  }

  @Test
  void aLoopsExitComesAfterAllItsBlocks() {
    ControlFlow flow = flow("OUTER: @%p1 bra INNER; ret; INNER: @%p2 bra INNER; bra OUTER;");
    assertThat(flow.blocks()).extracting(Block::first).containsExactly(0, 2, 3, 1);
    Loop inner = requireNonNull(flow.innermostLoop(1));
    assertThat(List.of(inner.header(), inner.last())).containsExactly(1, 1);
    assertThat(requireNonNull(inner.parent()).last()).isEqualTo(2);
    assertThat(flow.innermostLoop(3)).isNull();
  }

  @Test
  void theCallerMayEndMoreBlocks() {
    ControlFlow flow =
        ControlFlow.of(kernel("bar.sync 0; @%p1 exit; ret;"), i -> i.opcode().equals("bar"));
    assertThat(flow.blocks())
        .extracting(Block::successors)
        .containsExactly(List.of(1), List.of(2), List.of());
  }

  @Test
  void depthNeedsNoStack() {
    int depth = 20_000;
    StringBuilder body = new StringBuilder();
    for (int i = 0; i < depth; i++) {
      body.append("L").append(i).append(": membar.gl;");
    }
    for (int i = depth - 1; i >= 0; i--) {
      body.append("@%p1 bra L").append(i).append(';');
    }
    assertThat(flow(body.toString()).loops()).hasSize(depth);
  }

  @Test
  void randomGraphsKeepEveryPromise() {
    SplittableRandom random = new SplittableRandom(1);
    for (int round = 0; round < 1000; round++) {
      int size = 1 + random.nextInt(12);
      StringBuilder body = new StringBuilder();
      for (int i = 0; i < size; i++) {
        body.append("L").append(i).append(random.nextInt(4) > 0 ? ": @%p1 " : ": ");
        body.append(random.nextInt(8) == 0 ? "ret;" : "bra L" + random.nextInt(size) + ";");
      }
      Function function = kernel(body.toString());
      ControlFlow flow = ControlFlow.of(function, instruction -> false);
      IntPredicate returns =
          b -> function.instructions().get(flow.blocks().get(b).end() - 1).opcode().equals("ret");
      for (Block block : flow.blocks()) {
        checkOrder(flow, block);
        checkDominators(flow, block.index(), returns);
      }
    }
  }

  private static void checkOrder(ControlFlow flow, Block block) {
    for (int target : block.successors()) {
      assertThat(flow.blocks().get(target).predecessors()).contains(block.index());
      if (target <= block.index()) {
        assertThat(flow.loops())
            .anyMatch(loop -> loop.header() == target && loop.contains(block.index()));
      }
    }
    for (Loop loop = flow.innermostLoop(block.index()); loop != null; loop = loop.parent()) {
      assertThat(reached(flow, block.index(), loop::contains).cardinality())
          .isEqualTo(loop.last() - loop.header() + 1);
    }
  }

  /** By definition: taking a dominator away cuts the block off. */
  private static void checkDominators(ControlFlow flow, int block, IntPredicate returns) {
    BitSet dominators = new BitSet();
    for (int b = flow.immediateDominator(block); b >= 0; b = flow.immediateDominator(b)) {
      dominators.set(b);
    }
    BitSet postDominators = new BitSet();
    for (int b = flow.immediatePostDominator(block); b >= 0; b = flow.immediatePostDominator(b)) {
      postDominators.set(b);
    }
    boolean ends = reached(flow, block, b -> true).stream().anyMatch(returns);
    for (Block other : flow.blocks()) {
      if (other.index() != block) {
        IntPredicate without = b -> b != other.index();
        assertThat(dominators.get(other.index())).isEqualTo(!reached(flow, 0, without).get(block));
        assertThat(postDominators.get(other.index()))
            .isEqualTo(ends && reached(flow, block, without).stream().noneMatch(returns));
      }
    }
  }

  private static BitSet reached(ControlFlow flow, int start, IntPredicate allowed) {
    BitSet seen = new BitSet();
    Deque<Integer> pending = new ArrayDeque<>(List.of(start));
    while (!pending.isEmpty()) {
      int block = pending.pop();
      if (allowed.test(block) && !seen.get(block)) {
        seen.set(block);
        pending.addAll(flow.blocks().get(block).successors());
      }
    }
    return seen;
  }

  private static ControlFlow flow(String body) {
    return ControlFlow.of(kernel(body), instruction -> false);
  }
}
