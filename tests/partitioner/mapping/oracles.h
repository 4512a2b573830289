// Seeded problems, and their optima by brute force.
#pragma once

#include "schedule/mapping/mapping.h"

namespace earth::mapping {

struct problem_shape {
  task_index tasks = 0;
  platform machine;
  double inputs_per_task = 1.5;
  // Each cost is a small integer, often 0, times one of these.
  std::vector<double> scales = {1};
};

// Its tasks are not in a topological order.
problem draw_problem(const problem_shape &shape, std::uint64_t seed);

// Tries every assignment, and every order of the tasks and transfers.
double brute_force_makespan(const problem &given);

} // namespace earth::mapping
