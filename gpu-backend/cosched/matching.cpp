#include "cosched/matching.h"

#include <lemon/matching.h>
#include <lemon/smart_graph.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace earth::cosched {

std::vector<std::uint32_t> match_heaviest(std::uint32_t nodes,
                                          const std::vector<weighted_edge> &edges) {
  using graph_type = lemon::SmartGraph;
  using weight_map = graph_type::EdgeMap<long long>;
  const auto node = [](std::uint32_t id) { return graph_type::nodeFromId(static_cast<int>(id)); };
  graph_type graph;
  for (std::uint32_t id = 0; id < nodes; ++id)
    graph.addNode();
  double heaviest = 0;
  for (const weighted_edge &edge : edges) {
    graph.addEdge(node(edge.first), node(edge.second));
    heaviest = std::max(heaviest, edge.weight);
  }
  // The algorithm compares sums for equality, which is exact only with integers.
  weight_map weights(graph);
  int id = 0;
  for (const weighted_edge &edge : edges)
    weights[graph_type::edgeFromId(id++)] =
        std::max(1LL, std::llround(std::ldexp(edge.weight / heaviest, 48)));
  lemon::MaxWeightedMatching<graph_type, weight_map> matching(graph, weights);
  matching.run();
  std::vector<std::uint32_t> mates(nodes);
  std::iota(mates.begin(), mates.end(), 0);
  for (std::uint32_t &mate : mates)
    if (const auto found = matching.mate(node(mate)); found != lemon::INVALID)
      mate = static_cast<std::uint32_t>(graph_type::id(found));
  return mates;
}

} // namespace earth::cosched
