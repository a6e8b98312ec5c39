package io.github.warpsim.ptx.internal.flow;

import java.util.HashMap;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;

/**
 * A topological order of the forward edges that finishes a loop before it places anything outside
 * it, and otherwise takes the lowest ready node.
 */
public final class ReconvergenceOrder {
  private final Graph graph;
  private final LoopNest nest;
  private final int[] nodes;
  private final int[] lastPosition;
  private final int[] unplacedSources;

  /** The nodes whose sources are all placed, by the header of the loop around them. */
  private final Map<Integer, Queue<Integer>> ready = new HashMap<>();

  public ReconvergenceOrder(Graph graph, LoopNest nest) {
    this.graph = graph;
    this.nest = nest;
    nodes = new int[nest.reachable().length];
    lastPosition = new int[graph.size()];
    unplacedSources = new int[graph.size()];
    for (int source : nest.reachable()) {
      for (int target : graph.successors(source)) {
        if (!nest.isBackEdge(source, target)) {
          unplacedSources[nest.entered(source, target)]++;
        }
      }
    }
    placeAll();
  }

  /** Returns the reachable nodes in order. */
  public int[] nodes() {
    return nodes;
  }

  /** Returns the position of the last node of a header's loop. */
  public int lastPosition(int header) {
    return lastPosition[header];
  }

  private void placeAll() {
    int placed = 0;
    int open = LoopNest.NONE;
    readyIn(open).add(0);
    while (placed < nodes.length || open != LoopNest.NONE) {
      if (readyIn(open).isEmpty()) {
        lastPosition[open] = placed - 1;
        open = nest.enclosing(open);
        continue;
      }
      int node = readyIn(open).remove();
      nodes[placed++] = node;
      if (nest.isHeader(node)) {
        open = node;
      }
      releaseSuccessors(node);
    }
  }

  private void releaseSuccessors(int source) {
    for (int target : graph.successors(source)) {
      if (!nest.isBackEdge(source, target)) {
        int waiting = nest.entered(source, target);
        if (--unplacedSources[waiting] == 0) {
          readyIn(nest.enclosing(waiting)).add(waiting);
        }
      }
    }
  }

  private Queue<Integer> readyIn(int header) {
    return ready.computeIfAbsent(header, unused -> new PriorityQueue<>());
  }
}
