// The default scheduler.
#pragma once

#include "schedule/mapping/bounds.h"
#include "schedule/mapping/task_graph.h"

namespace earth::mapping {

// Deterministic, and never worse than HEFT, FCFS or a single core.
schedule schedule_best(const task_graph &graph, const bounds &least);

} // namespace earth::mapping
