package io.github.warpsim.compiler.internal.ptxas;

import io.github.warpsim.ptx.ControlFlow;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The unrolling that ptxas does on top of nvcc's: a short loop with no branch left in it, counted
 * in constant steps, gets four copies of its body, so that more loads are in flight and the count
 * is kept once.
 */
final class Unrolling {
  static final int COPIES = 4;

  // The longest bodies that ptxas 13.0 unrolls, found by lengthening one until it stops.
  private static final int LONGEST_BODY = 28;
  private static final int LONGEST_BODY_WITH_LOADS = 48;
  private static final int MOST_LOADS = 14;

  private Unrolling() {}

  /**
   * Finds the headers of the counted inner loops while they are still PTX, and marks the work that
   * counts them.
   */
  static BitSet countedLoops(SsaBody body) {
    BitSet counted = new BitSet();
    for (ControlFlow.Loop loop : body.flow.loops()) {
      ControlFlow.Block header = body.flow.blocks().get(loop.header());
      Node branch = body.branch(loop.last());
      Node test = branch == null ? null : branch.guard;
      if (branch != null && body.flow.innermostLoop(loop.last()) == loop) {
        branch.loopControl = true;
      }
      if (branch != null
          && test != null
          && body.flow.innermostLoop(loop.last()) == loop
          && comparesCounter(test, loop)
          && !body.function.noUnroll(header.first(), header.end())) {
        counted.set(loop.header());
        test.loopControl = test.users.size() == 1;
        for (Node node : body.blocks.get(loop.last())) {
          node.loopControl |= isStep(node, loop) && onlyAddresses(node.input(0), node, test);
        }
      }
    }
    return counted;
  }

  private static boolean comparesCounter(Node test, ControlFlow.Loop loop) {
    if (!test.isPlain("setp", 2) || test.type.isFloat()) {
      return false;
    }
    Node counter = loop.contains(test.input(0).block) ? test.input(0) : test.input(1);
    Node bound = counter == test.input(0) ? test.input(1) : test.input(0);
    return !loop.contains(bound.block)
        && (isStep(counter, loop)
            || (counter.is(Node.PHI)
                && counter.inputs.stream().anyMatch(input -> isStep(input, loop))));
  }

  private static boolean isStep(Node node, ControlFlow.Loop loop) {
    return node.isPlain("add", 2)
        && node.input(1).is(Node.CONSTANT)
        && node.input(0).is(Node.PHI)
        && node.input(0).block == loop.header()
        && node.input(0).inputs.contains(node);
  }

  /** The copies can then take their steps as offsets. */
  private static boolean onlyAddresses(Node phi, Node step, Node test) {
    for (Node user : phi.users) {
      if (user != step && user != test && !(user.isAccess() && user.input(0) == phi)) {
        return false;
      }
    }
    return true;
  }

  /** Returns whether a region is the whole of a loop, with no other branch or barrier. */
  static boolean isPossible(SsaBody body, SchedulingRegion region) {
    ControlFlow.Loop loop = body.flow.innermostLoop(region.first());
    return loop != null
        && loop.header() == region.first()
        && loop.last() == region.last()
        && region.blocks(body).stream()
            .flatMap(List::stream)
            .noneMatch(node -> node.isFence() && !node.loopControl);
  }

  /** Returns whether a region is such a loop, counted and short enough. */
  static boolean applies(SsaBody body, SchedulingRegion region, BitSet counted) {
    if (!counted.get(region.first()) || !isPossible(body, region)) {
      return false;
    }
    int length = 0;
    int loads = 0;
    for (List<Node> block : region.blocks(body)) {
      for (Node node : block) {
        length += node.is(Node.PHI) ? 0 : 1;
        loads += node.is("ld") ? 1 : 0;
      }
    }
    return loads <= MOST_LOADS && length <= (loads > 0 ? LONGEST_BODY_WITH_LOADS : LONGEST_BODY);
  }

  /**
   * Returns the blocks of every copy, in order. The last copy is the original, and alone counts.
   */
  static List<List<Node>> copies(List<List<Node>> blocks, int count) {
    List<List<Node>> copies = new ArrayList<>();
    for (int i = 1; i < count; i++) {
      Map<Node, Node> renamed = new HashMap<>();
      for (List<Node> block : blocks) {
        List<Node> copy = new ArrayList<>();
        for (Node node : block) {
          if (!node.is(Node.PHI) && !node.loopControl) {
            copy.add(twin(node, renamed));
          }
        }
        copies.add(copy);
      }
    }
    copies.addAll(blocks);
    return copies;
  }

  private static Node twin(Node node, Map<Node, Node> renamed) {
    Node twin = node.copy();
    twin.inputs.replaceAll(input -> renamed.getOrDefault(input, input));
    twin.guard = renamed.getOrDefault(node.guard, node.guard);
    twin.name = node.name instanceof Node base ? renamed.getOrDefault(base, base) : node.name;
    renamed.put(node, twin);
    return twin;
  }
}
