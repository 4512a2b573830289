// Simulated annealing over the order of the tasks and their units.
#pragma once

#include "schedule/mapping/bounds.h"
#include "schedule/mapping/task_graph.h"

namespace earth::mapping {

// Never worse than `start`. Stops at the lower bound, or after so many of plan_timer's steps.
schedule anneal(const task_graph &graph, const bounds &least, schedule start, std::uint64_t steps);

} // namespace earth::mapping
