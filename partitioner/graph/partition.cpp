#include "graph/partition.h"

#include <algorithm>

#include <algorithm>

namespace earth {

unsigned partition::places_spanned() const {
  return placement.empty() ? 1 : std::ranges::max(placement) + 1;
}

std::vector<thread_index> threads_by_node(const ddg &graph, const partition &parts) {
  std::vector<thread_index> thread_of(graph.size(), no_thread);
  for (thread_index thread = 0; thread < parts.threads.size(); ++thread)
    for (const node_index node : parts.threads[thread])
      thread_of[node] = thread;
  return thread_of;
}

double mean_affinity(const ddg &graph, const partition &parts) {
  const std::vector<thread_index> thread_of = threads_by_node(graph, parts);
  double sum = 0;
  double consumers = 0;
  for (node_index node = 0; node < graph.size(); ++node) {
    const auto inputs = graph.predecessors(node);
    if (inputs.empty())
      continue;
    const auto inside = std::ranges::count_if(
        inputs, [&](node_index input) { return thread_of[input] == thread_of[node]; });
    sum += static_cast<double>(inside) / static_cast<double>(inputs.size());
    ++consumers;
  }
  return consumers == 0 ? 0 : sum / consumers;
}

} // namespace earth
