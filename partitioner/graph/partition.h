// A division of a DDG into non-preemptive threads.
#pragma once

#include "graph/ddg.h"

#include <limits>

namespace earth {

using thread_index = std::uint32_t;
inline constexpr thread_index no_thread = std::numeric_limits<thread_index>::max();

// An added edge that carries no data, and so no remote delay.
struct ordering_signal {
  node_index from = 0;
  node_index to = 0;

  bool operator==(const ordering_signal &) const = default;
};

struct partition {
  // Each thread lists its nodes in running order. Of two threads enabled at the same time, the
  // one listed first runs first.
  std::vector<std::vector<node_index>> threads;
  std::vector<ordering_signal> signals = {};
  // Set by a search that has ruled out every faster partition on its machine.
  bool proved_optimal = false;
  // For each thread, the machine's node that runs it. If empty, node 0 runs all.
  std::vector<unsigned> placement = {};

  [[nodiscard]] unsigned place_of(thread_index thread) const {
    return placement.empty() ? 0 : placement[thread];
  }
  // One more than the last of the machine's nodes that has a thread.
  [[nodiscard]] unsigned places_spanned() const;

  bool operator==(const partition &) const = default;
};

// For each node, its thread or no_thread.
std::vector<thread_index> threads_by_node(const ddg &graph, const partition &parts);

// The share of a node's incoming edges that start in its own thread, averaged over the nodes that
// have any; 0 if none has.
double mean_affinity(const ddg &graph, const partition &parts);

} // namespace earth
