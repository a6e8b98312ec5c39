package io.github.warpsim.device.order;

import java.util.ArrayList;
import java.util.List;

/** Gives operations their clocks, and keeps the host's. */
final class HappensBefore {
  /** The length of each chain. */
  private final List<Long> lengths = new ArrayList<>();

  /** What the host has waited for. All of its threads count as one. */
  Clock host = Clock.ZERO;

  /** Puts a node whose predecessors are done at the end of a chain that is wholly before it. */
  void start(Node node) {
    if (node.position > 0) {
      return;
    }
    int chain = -1;
    for (Node predecessor : node.predecessors) {
      node.before = node.before.join(predecessor.after);
      if (predecessor.queue.equals(node.queue)
          && lengths.get(predecessor.chain) == predecessor.position) {
        chain = predecessor.chain;
      }
    }
    for (int other = 0; chain < 0; other++) {
      if (other == lengths.size()) {
        lengths.add(0L);
      }
      chain = node.before.count(other) == lengths.get(other) ? other : -1;
    }
    node.chain = chain;
    node.position = lengths.get(chain) + 1;
    node.after = node.before.with(chain, node.position);
    lengths.set(chain, node.position);
  }

  /** Tells whether a node that has started comes after every other that has. */
  boolean followsAll(Node node) {
    for (int chain = 0; chain < lengths.size(); chain++) {
      if (node.before.count(chain) < lengths.get(chain) - (chain == node.chain ? 1 : 0)) {
        return false;
      }
    }
    return true;
  }

  /** Tells whether the host has waited for every operation that has started. */
  boolean allAwaited() {
    for (int chain = 0; chain < lengths.size(); chain++) {
      if (host.count(chain) < lengths.get(chain)) {
        return false;
      }
    }
    return true;
  }
}
