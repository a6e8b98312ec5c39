package io.github.warpsim.ptx.internal.flow;

import java.util.Arrays;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Dominator trees, by Cooper, Harvey and Kennedy's iteration in reverse postorder. */
public final class Dominators {
  private Dominators() {}

  /** Returns each node's immediate dominator: -1 for the root and for what it does not reach. */
  public static int[] immediate(Graph graph, int root) {
    int[] postorder = new DepthFirst(graph, root).postorder();
    int[] rank = new int[graph.size()];
    for (int i = 0; i < postorder.length; i++) {
      rank[postorder[i]] = i;
    }
    int[] dominator = new int[graph.size()];
    Arrays.fill(dominator, -1);
    dominator[root] = root;
    boolean changed = true;
    while (changed) {
      changed = false;
      for (int i = postorder.length - 2; i >= 0; i--) {
        int node = postorder[i];
        int common = commonDominator(graph.predecessors(node), dominator, rank);
        changed |= common != dominator[node];
        dominator[node] = common;
      }
    }
    dominator[root] = -1;
    return dominator;
  }

  /** Returns each node's immediate post-dominator: -1 for the exit, or if it has no way out. */
  public static int[] immediatePost(Graph graph, IntPredicate leaves) {
    int exit = graph.size();
    int[][] reversed = new int[exit + 1][];
    for (int node = 0; node < exit; node++) {
      reversed[node] = graph.predecessors(node);
    }
    reversed[exit] = IntStream.range(0, exit).filter(leaves).toArray();
    int[] dominator = immediate(new Graph(reversed), exit);
    return Arrays.stream(dominator, 0, exit).map(node -> node == exit ? -1 : node).toArray();
  }

  private static int commonDominator(int[] nodes, int[] dominator, int[] rank) {
    int common = -1;
    // Deepest first: a long chain of branches to one label then climbs the tree only once.
    for (int i = nodes.length - 1; i >= 0; i--) {
      int node = nodes[i];
      if (dominator[node] < 0) {
        continue;
      }
      while (common >= 0 && common != node) {
        if (rank[common] < rank[node]) {
          common = dominator[common];
        } else {
          node = dominator[node];
        }
      }
      common = node;
    }
    return common;
  }
}
