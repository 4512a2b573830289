// Mapping by a mixed-integer linear program.
#pragma once

#include "schedule/mapping/bounds.h"
#include "schedule/mapping/task_graph.h"

#include <chrono>

namespace earth::mapping {

// Throws input_error, which states the limit, if the program would be too large.
void check_program_size(const problem &given);

// Returns `start` if it finds nothing shorter by the deadline. Raises the proven bound.
schedule schedule_milp(const task_graph &graph, const bounds &least, schedule start,
                       std::chrono::steady_clock::time_point deadline);

} // namespace earth::mapping
