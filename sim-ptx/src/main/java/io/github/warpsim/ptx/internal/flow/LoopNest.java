package io.github.warpsim.ptx.internal.flow;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;

/**
 * The loops of a graph entered at node 0, after Havlak. A loop is the target of a back edge of a
 * depth-first search, with those of its descendants that lead back to it. Inner loops are found
 * first and collapsed into their headers.
 */
public final class LoopNest {
  /** Stands for the header around nodes that are in no loop. */
  static final int NONE = -1;

  private final DepthFirst search;
  private final boolean[] header;
  private final int[] enclosing;
  private final int[] collapsedInto;

  /** For each node, the sources of the edges that enter it or, once collapsed, its loop. */
  private final List<List<Integer>> entries = new ArrayList<>();

  public LoopNest(Graph graph) {
    search = new DepthFirst(graph, 0);
    header = new boolean[graph.size()];
    enclosing = new int[graph.size()];
    collapsedInto = new int[graph.size()];
    Arrays.fill(enclosing, NONE);
    for (int node = 0; node < graph.size(); node++) {
      collapsedInto[node] = node;
      entries.add(new ArrayList<>());
    }
    int[] preorder = search.preorder();
    for (int i = preorder.length - 1; i >= 0; i--) {
      collapse(preorder[i], graph.predecessors(preorder[i]));
    }
  }

  public boolean isHeader(int node) {
    return header[node];
  }

  /** Returns the header of the smallest loop that holds a node and is not its own. */
  int enclosing(int node) {
    return enclosing[node];
  }

  int[] reachable() {
    return search.preorder();
  }

  boolean isBackEdge(int source, int target) {
    return search.descends(source, target);
  }

  /** Returns the header of the outermost loop that a forward edge enters, or else its target. */
  int entered(int source, int target) {
    int node = target;
    while (enclosing[node] != NONE && !search.descends(source, enclosing[node])) {
      node = enclosing[node];
    }
    return node;
  }

  private void collapse(int node, int[] predecessors) {
    Deque<Integer> pending = new ArrayDeque<>();
    for (int source : predecessors) {
      if (search.reached(source)) {
        header[node] |= isBackEdge(source, node);
        pending.push(source);
      }
    }
    while (!pending.isEmpty()) {
      int member = representative(pending.pop());
      if (!search.descends(member, node)) {
        entries.get(node).add(member);
      } else if (member != node) {
        enclosing[member] = node;
        collapsedInto[member] = node;
        pending.addAll(entries.set(member, List.of()));
      }
    }
  }

  private int representative(int start) {
    int node = start;
    while (collapsedInto[node] != node) {
      collapsedInto[node] = collapsedInto[collapsedInto[node]];
      node = collapsedInto[node];
    }
    return node;
  }
}
