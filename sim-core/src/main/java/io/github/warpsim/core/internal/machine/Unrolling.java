package io.github.warpsim.core.internal.machine;

import io.github.warpsim.ptx.ControlFlow;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The unrolling that ptxas does on top of nvcc's: a short loop of one block, counted in constant
 * steps, gets four copies of its body, so that more loads are in flight and the count is kept once.
 */
final class Unrolling {
  static final int COPIES = 4;

  // The longest bodies that ptxas 13.0 unrolls, found by lengthening one until it stops.
  private static final int LONGEST_BODY = 28;
  private static final int LONGEST_BODY_WITH_LOADS = 48;
  private static final int MOST_LOADS = 14;

  private Unrolling() {}

  /** Finds the counted loops while they are still PTX, and marks the work that counts them. */
  static BitSet countedLoops(Body body) {
    BitSet counted = new BitSet();
    for (ControlFlow.Loop loop : body.flow.loops()) {
      ControlFlow.Block block = body.flow.blocks().get(loop.header());
      Node branch = body.branch(loop.header());
      Node test = branch == null ? null : branch.guard;
      if (loop.header() == loop.last()
          && branch != null
          && test != null
          && comparesCounter(test, loop.header())
          && !body.function.noUnroll(block.first(), block.end())) {
        counted.set(loop.header());
        branch.loopControl = true;
        test.loopControl = true;
        for (Node node : body.blocks.get(loop.header())) {
          node.loopControl |= isStep(node) && onlyAddresses(node.input(0), node, test);
        }
      }
    }
    return counted;
  }

  private static boolean comparesCounter(Node test, int block) {
    if (!test.isPlain("setp", 2) || test.type.isFloat()) {
      return false;
    }
    Node counter = test.input(0).block == block ? test.input(0) : test.input(1);
    Node bound = counter == test.input(0) ? test.input(1) : test.input(0);
    return bound.block != block
        && (isStep(counter)
            || (counter.is(Node.PHI) && counter.inputs.stream().anyMatch(Unrolling::isStep)));
  }

  private static boolean isStep(Node node) {
    return node.isPlain("add", 2)
        && node.input(1).is(Node.CONSTANT)
        && node.input(0).is(Node.PHI)
        && node.input(0).block == node.block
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

  static boolean isShort(List<Node> block) {
    int length = 0;
    int loads = 0;
    for (Node node : block) {
      if (node.isFence() && !node.loopControl) {
        return false;
      }
      length += node.is(Node.PHI) ? 0 : 1;
      loads += node.is("ld") ? 1 : 0;
    }
    return loads <= MOST_LOADS && length <= (loads > 0 ? LONGEST_BODY_WITH_LOADS : LONGEST_BODY);
  }

  /** Returns the copies in order. The last is the block itself, and the only one that counts. */
  static List<List<Node>> copies(List<Node> block) {
    List<List<Node>> copies = new ArrayList<>();
    for (int i = 1; i < COPIES; i++) {
      List<Node> copy = new ArrayList<>();
      Map<Node, Node> renamed = new HashMap<>();
      for (Node node : block) {
        if (!node.is(Node.PHI) && !node.loopControl) {
          Node twin = node.copy();
          twin.inputs.replaceAll(input -> renamed.getOrDefault(input, input));
          twin.guard = renamed.getOrDefault(node.guard, node.guard);
          twin.name = node.name instanceof Node base ? renamed.getOrDefault(base, base) : node.name;
          renamed.put(node, twin);
          copy.add(twin);
        }
      }
      copies.add(copy);
    }
    copies.add(block);
    return copies;
  }
}
