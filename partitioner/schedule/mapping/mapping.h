// Mapping a task graph onto CPU cores and GPUs: the problem, and what a scheduler answers.
// docs/mapping.md has the model.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace earth::mapping {

using task_index = std::uint32_t;
// The cores come first, then the GPUs.
using unit_index = std::uint32_t;

struct platform {
  // At least one.
  unit_index cpus = 1;
  unit_index gpus = 0;

  [[nodiscard]] unit_index units() const { return cpus + gpus; }
  [[nodiscard]] bool is_gpu(unit_index unit) const { return unit >= cpus; }
};

// Such as cpu0 or gpu0.
inline std::string unit_name(const platform &machine, unit_index unit) {
  return machine.is_gpu(unit) ? "gpu" + std::to_string(unit - machine.cpus)
                              : "cpu" + std::to_string(unit);
}

struct task {
  double cpu = 0;
  // Empty if it cannot run on a GPU.
  std::optional<double> gpu = std::nullopt;
  // From its end until its result exists. The unit is free meanwhile.
  double latency = 0;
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
  // In order of start. One that takes no time is left out.
  std::vector<bus_transfer> transfers;
  // When the last result exists.
  double makespan = 0;
  // What the scheduler has proved that no schedule can beat, if anything. Those of schedulers()
  // always give one; it equals the makespan if that is proved optimal.
  std::optional<double> proven_bound = std::nullopt;
};

// Without its latency. The task must be able to run there.
inline double duration(const problem &given, task_index index, unit_index unit) {
  const task &work = given.tasks[index];
  return given.machine.is_gpu(unit) ? work.gpu.value_or(work.cpu) : work.cpu;
}

} // namespace earth::mapping
