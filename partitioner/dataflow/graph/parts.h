// Pieces of a graph that can be analysed apart. Private to the analysis.
#pragma once

#include "dataflow/graph/graph.h"

namespace earth::dataflow {

// Some edges, and the actors at their ends.
struct part {
  std::vector<edge_index> edges;
  // In ascending order.
  std::vector<actor_index> actors = {};
  // For each of `actors`, in an iteration of this part alone. They may be far fewer than in an
  // iteration of the graph.
  std::vector<std::uint64_t> firings = {};

  // An index of `actors`.
  [[nodiscard]] std::uint32_t place_of(actor_index who) const;
  // In an iteration of this part.
  [[nodiscard]] std::uint64_t tokens_on(const edge &link) const;
};

// All but those from an actor to itself.
std::vector<edge_index> edges_between_actors(const graph &flow);

// The strongly connected components that these edges form. Every cycle lies in one.
std::vector<part> strong_parts(const graph &flow, const std::vector<std::uint64_t> &repetitions,
                               const std::vector<edge_index> &edges);

// The biconnected components. Every cycle lies in one, even if it runs against some edges.
std::vector<part> biconnected_parts(const graph &flow,
                                    const std::vector<std::uint64_t> &repetitions);

} // namespace earth::dataflow
