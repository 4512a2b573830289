// The linear program for the least makespan with preemption on one GPU, with tasks grouped by kind.
#pragma once

#include "cosched/problem.h"

namespace earth::cosched {

struct kind_group {
  kind_index kind = 0;
  // The longest is first.
  std::vector<task_index> tasks = {};
  double work = 0;
  // The most work that either side can do while the kind runs beside itself: that of all its
  // tasks but the longest, which cannot run beside itself.
  double work_beside_itself = 0;
};

// Leaves out the tasks that have no work.
std::vector<kind_group> group_by_kind(const std::vector<task> &tasks);

// Time for one group alone, or for two, which may be the same.
struct group_time {
  std::uint32_t first = 0;
  std::optional<std::uint32_t> second = std::nullopt;
  double duration = 0;
};

struct program_solution {
  double makespan = 0;
  // A vertex's variables that are not zero.
  std::vector<group_time> times = {};
  // The dual: what a unit of each group's work adds to the makespan.
  std::vector<double> prices = {};
};

// The two differ only with a speed above 1, where a task that ran on past its end would hasten
// another. A real task stops, so schedules are made with `exactly`.
enum class work_done { exactly, at_least };

program_solution solve_program(const speed_table &speeds, const std::vector<kind_group> &groups,
                               work_done rule = work_done::exactly);

} // namespace earth::cosched
