// A graph at one degree with each task on a unit, and the ways to arrive at one.
#pragma once

#include "dataflow/prediction.h"
#include "schedule/mapping/schedulers.h"

namespace earth::dataflow {

// The user's choice for one actor, and so for its task.
struct pinned_actor {
  actor_index which = 0;
  unit_index unit = 0;
};

struct deployment_request {
  mapping::platform machine;
  std::vector<pinned_actor> pins = {};
  mapping::effort effort = {};
};

struct deployment {
  // The scheduler's name.
  std::string scheduler;
  task_graph vectorized;
  workload work;
  assignment units = {};
  // Topological, and as each unit prefers its tasks.
  std::vector<task_index> order = {};
  prediction predicted = {};

  // Iterations in a unit of time; 0 if nothing takes any time.
  [[nodiscard]] double throughput() const {
    return predicted.period > 0 ? static_cast<double>(vectorized.degree) / predicted.period : 0;
  }
};

// With a summary of each: balanced, which is the default, single-cpu, single-gpu, and those of
// `earth map`.
std::vector<std::pair<std::string_view, std::string_view>> deployment_schedulers();

// The name is one of those. Throws input_error.
deployment deploy(const application &given, const measured_costs &known, std::uint64_t degree,
                  std::string_view scheduler, const deployment_request &request);

// What the schedulers of `earth map` are given. It leaves out the edges that have a lag.
mapping::problem one_block_of(const workload &work);

} // namespace earth::dataflow
