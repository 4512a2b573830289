// The tasks of one block with their costs, and the machine that they are for.
#pragma once

#include "dataflow/costs.h"
#include "schedule/mapping/mapping.h"

namespace earth::dataflow {

using mapping::unit_index;

// The unit of each task.
using assignment = std::vector<unit_index>;

struct workload_edge {
  task_index from = 0;
  task_index to = 0;
  std::uint64_t lag = 0;
  // Edges from one output port have one number, and share a transfer to each memory.
  std::uint32_t port = 0;
  edge_cost cost = {};
};

struct workload {
  mapping::platform machine;
  // In the order of the task graph.
  std::vector<mapping::task> tasks = {};
  std::vector<workload_edge> edges = {};
  std::uint32_t ports = 0;

  [[nodiscard]] double time_on(task_index task, unit_index unit) const {
    return machine.is_gpu(unit) ? tasks[task].gpu.value_or(tasks[task].cpu) : tasks[task].cpu;
  }
};

} // namespace earth::dataflow
