// A greedy placement spreads threads as soon as one has to wait, though the messages may cost more
// later. So try 1, 2, 4, ... of the machine's nodes and then all, and keep what simulates best.
#include "schedule/across_nodes.h"

#include "graph/simulator.h"
#include "schedule/baselines.h"
#include "schedule/placement.h"

#include <algorithm>

namespace earth {
namespace {

// `propose` gives the partitions to try on a part of the machine.
partition widen(const ddg &graph, const machine &target, partition best, auto propose) {
  best.placement.assign(best.threads.size(), 0);
  double least = simulate(graph, best, target).value().t_end;
  machine part = target;
  part.node_count = 1;
  for (bool is_full = true; is_full && part.node_count < target.node_count;) {
    part.node_count = std::min(2 * part.node_count, target.node_count);
    is_full = false;
    for (partition &parts : propose(part)) {
      parts.placement = place_greedily(graph, parts, part);
      is_full = is_full || parts.places_spanned() == part.node_count;
      if (const double t_end = simulate(graph, parts, target).value().t_end; t_end < least) {
        least = t_end;
        best = std::move(parts);
      }
    }
  }
  // Any proof was for a machine without a network.
  best.proved_optimal = false;
  return best;
}

// The algorithms know no network. They are asked once as if no thread were to cross it, and once as
// if each were, which gives longer threads.
std::vector<partition> propose_threads(const ddg &graph, const machine &part,
                                       const algorithm &method) {
  machine joined = without_network(part);
  std::vector<partition> proposals;
  proposals.push_back(method.run(graph, joined));
  if (part.message_cost > 0) {
    joined.move_cost += part.message_cost;
    proposals.push_back(method.run(graph, joined));
  }
  // They order threads that will not share a queue, and each would cost a message.
  for (partition &parts : proposals)
    parts.signals.clear();
  // Threads that were packed for one pool of EUs can tie together work that is best far apart.
  if (&method == &default_algorithm())
    proposals.push_back(partition_node_per_thread(graph, joined));
  return proposals;
}

} // namespace

partition partition_across_nodes(const ddg &graph, const machine &target, const algorithm &method) {
  partition alone = method.run(graph, one_node_of(target));
  if (target.node_count == 1)
    return alone;
  return widen(graph, target, std::move(alone),
               [&](const machine &part) { return propose_threads(graph, part, method); });
}

partition place_across_nodes(const ddg &graph, const machine &target, partition parts) {
  if (target.node_count == 1)
    return parts;
  return widen(graph, target, parts, [&](const machine &) { return std::vector{parts}; });
}

} // namespace earth
