// Exact times for a schedule whose times are only nearly right.
#pragma once

#include "schedule/mapping/task_graph.h"

namespace earth::mapping {

// The middle of each task and transfer orders them even where one has no length.
struct rough_schedule {
  std::vector<unit_index> units;
  std::vector<double> task_middles;
  // By dependence.
  std::vector<double> transfer_middles;
};

// Keeps the order on each unit and on the bus, and starts everything as early as that allows.
schedule retime(const task_graph &graph, const rough_schedule &rough);

} // namespace earth::mapping
