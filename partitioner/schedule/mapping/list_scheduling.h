// HEFT, and its parts.
#pragma once

#include "schedule/mapping/task_graph.h"

namespace earth::mapping {

// What a task pays, beside the time at which it ends, for each unit of time that it takes from
// others. HEFT's are all zero.
struct prices {
  double core = 0;
  double gpu = 0;
  double bus = 0;
  double delay = 0;
};

// For each task, minus the longest path from its start, with costs averaged over the units and
// with transfers weighted. The least is the most urgent.
std::vector<double> upward_keys(const task_graph &graph, double transfer_weight);

// Puts the tasks, in a topological order, each where it costs least.
schedule place_greedily(const task_graph &graph, std::span<const task_index> order,
                        const prices &price);

// The same, with the unit of each task given.
schedule place_on(const task_graph &graph, std::span<const task_index> order,
                  std::span<const unit_index> units);

schedule schedule_heft(const task_graph &graph);

} // namespace earth::mapping
