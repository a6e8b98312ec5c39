package io.github.warpsim.compiler.internal.ptxas;

import io.github.warpsim.core.internal.machine.Listing;
import io.github.warpsim.core.internal.machine.OpClass;
import io.github.warpsim.ptx.ControlFlow;
import io.github.warpsim.ptx.StateSpace;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Gives a function the branches that the machine has: short conditionals become guards, jumps to
 * the next block vanish, and divergent branches get the pair of instructions that rejoins their
 * lanes.
 */
final class BranchLowering {
  // The most instructions that ptxas 13.0 will guard, found by lengthening an arm until it stops.
  private static final int LONGEST_UNIFORM_ARM = 6;
  private static final int LONGEST_DIVERGENT_ARM = 8;
  private static final int LONGEST_ARM_WITH_LOAD = 16;

  /** Where ptxas has no branch round more than this, it has merged the test with another. */
  private static final int LONGEST_GUARDED = 40;

  /** A second arm saves a second branch, so two together may be this much longer. */
  private static final int SECOND_ARM = 4;

  /** Enough for two arms or three terms, each with a block that only jumps after it. */
  private static final int MOST_BLOCKS_IN_ARMS = 8;

  private final SsaBody body;
  private final BlockLayout layout;
  private final BitSet rejoined = new BitSet();

  /** The lines of PTX whose branches ptxas kept, if that is known. */
  private final @Nullable Set<Integer> keptLines;

  private BranchLowering(SsaBody body, BlockLayout layout, @Nullable Listing listing) {
    keptLines = listing == null ? null : listing.branchingLines();
    this.body = body;
    this.layout = layout;
  }

  /** Returns the regions, which hold every block once, in order. */
  static List<SchedulingRegion> run(SsaBody body, BlockLayout layout, @Nullable Listing listing) {
    BranchLowering branches = new BranchLowering(body, layout, listing);
    List<SchedulingRegion> regions = new ArrayList<>();
    int first = 0;
    while (first < body.blocks.size()) {
      SchedulingRegion region = branches.grow(first);
      regions.add(region);
      first = region.last() + 1;
    }
    return regions;
  }

  private SchedulingRegion grow(int first) {
    Set<Integer> arms = new HashSet<>();
    int last = first;
    while (true) {
      int join = body.flow.immediatePostDominator(last);
      if (!canGuard(last, join)) {
        keepBranch(last);
        return new SchedulingRegion(first, last, arms);
      }
      guard(last, join, arms);
      if (body.flow.immediateDominator(join) != last || body.isLoopHeader(join)) {
        return new SchedulingRegion(first, join - 1, arms);
      }
      last = join;
    }
  }

  /** With no blocks between head and join, this asks whether they are simply one run of code. */
  private boolean canGuard(int head, int join) {
    if (join <= head
        || join - head > MOST_BLOCKS_IN_ARMS + 1
        || body.flow.innermostLoop(join) != body.flow.innermostLoop(head)) {
      return false;
    }
    Node branch = body.branch(head);
    if (branch == null || branch.guard == null) {
      List<Node> nodes = body.blocks.get(head);
      boolean fenced = branch == null && !nodes.isEmpty() && nodes.get(nodes.size() - 1).isFence();
      return join == head + 1 && layout.successors(head).size() == 1 && !fenced;
    }
    for (int successor : layout.successors(head)) {
      if (successor <= head || successor > join) {
        return false;
      }
    }
    return layout.join(head) == join && armsAreShort(head, join, branch.divergent);
  }

  /**
   * The blocks between may themselves branch, as the terms of {@code a && b} do, if they only
   * compute and all lead to one arm: ptxas then evaluates every term.
   */
  private boolean armsAreShort(int head, int join, boolean divergent) {
    int length = 0;
    int arms = 0;
    int terms = 0;
    boolean loads = false;
    for (int block = head + 1; block < join; block++) {
      if (!isInside(block, head, join)) {
        return false;
      }
      boolean term = layout.successors(block).size() > 1;
      terms += term ? 1 : 0;
      arms += term || layout.isLeftOut(block) ? 0 : 1;
      for (Node node : body.blocks.get(block)) {
        if ((node == body.branch(block) && node.is("BRA"))
            || node.is(Node.PHI)
            || node.is(Node.RECEIVED)) {
          continue;
        }
        if (node.isFence()
            || node.kind == OpClass.SHUFFLE
            || (term && node.kind == OpClass.MEMORY)) {
          return false;
        }
        length++;
        loads |= node.is("ld") && node.instruction.space() == StateSpace.GLOBAL;
      }
    }
    if (keptLines != null) {
      return length <= LONGEST_GUARDED
          && IntStream.range(head, join).mapToObj(body::branch).noneMatch(this::isKept);
    }
    int limit =
        loads ? LONGEST_ARM_WITH_LOAD : divergent ? LONGEST_DIVERGENT_ARM : LONGEST_UNIFORM_ARM;
    return (terms == 0 || arms <= 1) && length <= limit + (arms + terms > 1 ? SECOND_ARM : 0);
  }

  private boolean isKept(@Nullable Node branch) {
    return branch != null && keptLines != null && keptLines.contains(branch.instruction.ptxLine());
  }

  private boolean isInside(int block, int head, int join) {
    for (int predecessor : body.flow.blocks().get(block).predecessors()) {
      if (predecessor < head || predecessor >= block) {
        return false;
      }
    }
    for (int successor : layout.successors(block)) {
      if (successor <= block || successor > join) {
        return false;
      }
    }
    return !layout.successors(block).isEmpty();
  }

  private void guard(int head, int join, Set<Integer> arms) {
    Node condition = null;
    for (int block = head; block < join; block++) {
      Node branch = body.branch(block);
      removeBranch(block);
      if (block > head) {
        arms.add(block);
        for (Node node : body.blocks.get(block)) {
          // Work whose result dies in the arm can run whatever the predicate is.
          if (node.guard == null
              && !node.is(Node.PHI)
              && (node.isAccess() || !node.variables.isEmpty())) {
            node.guard = condition;
          }
        }
      }
      if (branch != null && branch.guard != null) {
        if (condition != null && branch.guard.block == block && !branch.guard.is(Node.PHI)) {
          branch.guard.inputs.add(condition);
        }
        condition = branch.guard;
      }
    }
  }

  private void removeBranch(int block) {
    if (body.branch(block) != null) {
      body.blocks.get(block).remove(body.blocks.get(block).size() - 1);
    }
  }

  private void keepBranch(int block) {
    Node branch = body.branch(block);
    List<Integer> successors = layout.successors(block);
    if (successors.size() > 1) {
      if (branch != null && branch.divergent) {
        rejoin(block, branch);
      }
    } else if (layout.isLeftOut(block) || layout.fallThrough(block) >= 0) {
      removeBranch(block);
    } else if (branch == null && !successors.isEmpty()) {
      int last = body.flow.blocks().get(block).end() - 1;
      Node jump = new Node("bra", body.function.instructions().get(last), block, 0);
      jump.become("BRA");
      body.blocks.get(block).add(jump);
    }
  }

  /** Branches that meet in the same block share one pair, set up outside any loop they leave. */
  private void rejoin(int block, Node branch) {
    int join = layout.join(block);
    if (join <= block || rejoined.get(join)) {
      return;
    }
    rejoined.set(join);
    int before = block;
    ControlFlow.Loop loop = body.flow.innermostLoop(block);
    for (; loop != null && !loop.contains(join); loop = loop.parent()) {
      before = Math.max(0, body.flow.immediateDominator(loop.header()));
    }
    body.append(before, branch.beside("BSSY", 0, List.of()));
    Node sync = branch.beside("BSYNC", 0, List.of());
    sync.block = join;
    body.blocks.get(join).add(0, sync);
  }
}
