// What the planners for one GPU are given, and the way that their decisions become slices.
#pragma once

#include "cosched/problem.h"

namespace earth::cosched {

// Tasks that have all arrived, and that all have work. A schedule for it counts them from 0.
struct workload {
  const speed_table &speeds;
  std::vector<task> tasks;
  double preemption_cost = 0;

  [[nodiscard]] double speed(task_index which, task_index beside) const {
    return speeds.of(tasks[which].kind, tasks[beside].kind);
  }
  // Time saved for each unit of time that the two are together. Pairs with none are never made.
  [[nodiscard]] double gain(task_index left, task_index right) const {
    const bool can_share = speeds.can_share(tasks[left].kind, tasks[right].kind);
    return can_share ? speed(left, right) + speed(right, left) - 1 : 0;
  }
  [[nodiscard]] workload part(const std::vector<task_index> &chosen) const {
    workload result{speeds, {}, preemption_cost};
    result.tasks.reserve(chosen.size());
    for (const task_index index : chosen)
      result.tasks.push_back(tasks[index]);
    return result;
  }
};

using one_gpu_planner = schedule (*)(const workload &);

struct portion {
  task_index task = 0;
  double work = 0;
};

// Work for one task, or for two side by side. No two steps in a row have the same two tasks.
struct step {
  portion first;
  std::optional<portion> second = std::nullopt;
};

// Runs the steps in order on one GPU, and charges for each task that comes back after a pause.
schedule run_steps(const workload &load, const std::vector<step> &steps);

} // namespace earth::cosched
