// A checked schedule, and its tasks as people see them: in unbroken pieces, on two lanes to a GPU.
#pragma once

#include "cosched/methods.h"

namespace earth {

// Throws input_error, from `source`, for a problem that is too large for the method.
cosched::schedule plan_checked(const cosched::method &method, const cosched::problem &given,
                               std::string_view source);

// Throws input_error, which lists the names.
const cosched::method &cosched_method_named(std::string_view name);

// The sum of the tasks' times.
double total_work(const cosched::problem &given);

// A time in which a task runs without a pause, though its partner may change.
struct task_piece {
  cosched::task_index task = 0;
  std::uint32_t gpu = 0;
  // 0 or 1.
  std::uint32_t lane = 0;
  double start = 0;
  double end = 0;
  // Whether the task has other pieces.
  bool is_preempted = false;
};

std::vector<task_piece> join_slices(const cosched::problem &given, const cosched::schedule &made);

std::size_t count_preempted_tasks(const cosched::problem &given, const cosched::schedule &made);

} // namespace earth
