// Mapping a task graph onto CPU cores and GPUs: the problem, and what a scheduler answers.
// docs/mapping.md has the model.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace earth::mapping {

using task_index = std::uint32_t;
// The cores come first, then the GPUs.
using unit_index = std::uint32_t;

struct platform {
  unit_index cpus = 1;
  unit_index gpus = 0;

  [[nodiscard]] unit_index units() const { return cpus + gpus; }
  [[nodiscard]] bool is_gpu(unit_index unit) const { return unit >= cpus; }
};

struct task {
  double cpu = 0;
  // Empty if it cannot run on a GPU.
  std::optional<double> gpu = std::nullopt;
};

// Costs nothing if both ends are on one unit.
struct dependence {
  task_index from = 0;
  task_index to = 0;
  // A delay between two cores. Any number of these overlap.
  double between_cores = 0;
  // Between a GPU and any other unit. The bus carries one transfer at a time.
  double on_bus = 0;
};

// Acyclic, with at most one dependence for a pair of tasks. Tasks may be in any order.
struct problem {
  std::vector<task> tasks;
  std::vector<dependence> dependences;
  platform machine;
};

struct placement {
  unit_index unit = 0;
  double start = 0;
};

struct bus_transfer {
  std::size_t dependence = 0;
  double start = 0;
};

struct schedule {
  std::vector<placement> tasks;
  std::vector<bus_transfer> transfers;
  double makespan = 0;
  // What the scheduler has proved that no schedule can beat, if anything.
  std::optional<double> proven_bound = std::nullopt;
};

} // namespace earth::mapping
