// First come, first served.
#pragma once

#include "schedule/mapping/task_graph.h"

namespace earth::mapping {

schedule schedule_fcfs(const task_graph &graph);

} // namespace earth::mapping
