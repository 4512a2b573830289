// Makes caterpillars of a co-execution graph, by splitting nodes and by breaking edges.
#pragma once

#include "cosched/co_execution_graph.h"

#include <limits>

namespace earth::cosched {

inline constexpr double forbidden = std::numeric_limits<double>::infinity();

// A node that is split has several copies. A copy is on a caterpillar's spine, or is a leaf with
// one edge and no loop. An edge that is broken becomes a loop at each end.
enum class edge_role : std::uint8_t { spine, first_is_leaf, second_is_leaf, two_leaves, broken };

struct caterpillar_cover {
  // For each edge.
  std::vector<edge_role> roles = {};
  std::vector<bool> is_on_cycle = {};
  double cost = 0;
};

// The cheapest, exactly. Either splits or breaks may be `forbidden`.
caterpillar_cover cover_with_caterpillars(const co_execution_graph &graph, double split_cost,
                                          const std::vector<double> &break_costs);

// One caterpillar after another, so that each copy of a node is one run of its task.
std::vector<step> walk_caterpillars(const co_execution_graph &graph,
                                    const caterpillar_cover &cover);

} // namespace earth::cosched
