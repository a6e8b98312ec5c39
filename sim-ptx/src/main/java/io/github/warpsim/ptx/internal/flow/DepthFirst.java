package io.github.warpsim.ptx.internal.flow;

import java.util.Arrays;

/** A depth-first search from one root. */
final class DepthFirst {
  private final int[] number;
  private final int[] lastDescendant;
  private final int[] preorder;
  private final int[] postorder;

  DepthFirst(Graph graph, int root) {
    int size = graph.size();
    number = new int[size];
    Arrays.fill(number, -1);
    lastDescendant = new int[size];
    int[] entered = new int[size];
    int[] left = new int[size];
    int[] edgesTaken = new int[size];
    int[] stack = new int[size];
    int enteredCount = 0;
    int leftCount = 0;
    int depth = 0;
    stack[depth++] = root;
    while (depth > 0) {
      int node = stack[depth - 1];
      if (number[node] < 0) {
        number[node] = enteredCount;
        entered[enteredCount++] = node;
      }
      int[] successors = graph.successors(node);
      if (edgesTaken[node] < successors.length) {
        // The fall-through edge is last. Taken first, it heads a cycle by its earliest entry.
        int next = successors[successors.length - ++edgesTaken[node]];
        if (number[next] < 0) {
          stack[depth++] = next;
        }
      } else {
        lastDescendant[node] = enteredCount - 1;
        left[leftCount++] = node;
        depth--;
      }
    }
    preorder = Arrays.copyOf(entered, enteredCount);
    postorder = Arrays.copyOf(left, leftCount);
  }

  int[] preorder() {
    return preorder;
  }

  int[] postorder() {
    return postorder;
  }

  boolean reached(int node) {
    return number[node] >= 0;
  }

  /** Returns whether {@code node} is {@code ancestor} or below it in the search tree. */
  boolean descends(int node, int ancestor) {
    return number[ancestor] <= number[node] && number[node] <= lastDescendant[ancestor];
  }
}
