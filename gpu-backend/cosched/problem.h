// Co-scheduling of independent kernels, at most two at a time on a GPU, after Bentes and
// Eyraud-Dubois, "Algorithms for Co-scheduling of Kernels on GPUs". docs/cosched.md has the model.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace earth::cosched {

using kind_index = std::uint32_t;
using task_index = std::uint32_t;

struct speed_table {
  kind_index kinds = 0;
  // Row by row. Finite, and not negative.
  std::vector<double> cells = {};

  // Of a task of the first kind beside one of the second. Alone, its speed is 1.
  [[nodiscard]] double of(kind_index kind, kind_index beside) const {
    return cells[std::size_t{kind} * kinds + beside];
  }
  [[nodiscard]] bool can_share(kind_index left, kind_index right) const {
    return of(left, right) > 0 && of(right, left) > 0;
  }
};

struct task {
  kind_index kind = 0;
  // Alone on a GPU. It may be 0.
  double time = 0;
  // It is not known before this time, so nothing that runs earlier may depend on it.
  double arrival = 0;
};

struct problem {
  speed_table speeds;
  std::vector<task> tasks;
  // Alike.
  std::uint32_t gpus = 1;
  // Work that is added to a task each time that it is resumed.
  double preemption_cost = 0;
};

// A time in which one GPU runs one task, or the same two.
struct slice {
  task_index first = 0;
  std::optional<task_index> second = std::nullopt;
  double start = 0;
  double duration = 0;
  std::uint32_t gpu = 0;
};

struct schedule {
  // By GPU, and then by start. A task with no work has one slice, of no duration.
  std::vector<slice> slices = {};
  double makespan = 0;
  // Times that a task goes on after a pause, or on another GPU.
  std::uint64_t preemptions = 0;
};

} // namespace earth::cosched
