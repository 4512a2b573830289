// Simulates self-timed execution, in which blocks overlap.
#pragma once

#include "dataflow/workload.h"

namespace earth::dataflow {

struct activity {
  // A unit, or the number of units for the bus.
  unit_index resource = 0;
  // For a transfer, the task whose tokens it carries.
  task_index task = 0;
  std::uint32_t block = 0;
  double start = 0;
  double end = 0;
};

struct prediction {
  // From one block to the next, in steady state.
  double period = 0;
  // Of one block through an idle graph.
  double latency = 0;
};

// `order` has the tasks as their units prefer them.
prediction predict(const workload &work, const assignment &units,
                   const std::vector<task_index> &order);

// The first blocks.
std::vector<activity> simulate_blocks(const workload &work, const assignment &units,
                                      const std::vector<task_index> &order, std::uint32_t blocks);

} // namespace earth::dataflow
