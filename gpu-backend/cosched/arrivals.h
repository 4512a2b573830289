// Plans tasks as they arrive, with no knowledge of those to come.
#pragma once

#include "cosched/workload.h"

namespace earth::cosched {

// Each GPU's slices start at its time in `free_at`.
using batch_planner = schedule (*)(const workload &, const std::vector<double> &free_at);

// Whether a new task may start beside one that is already running alone.
enum class joining { never, where_it_gains };

schedule plan_arrivals(const problem &given, batch_planner plan, joining rule);

} // namespace earth::cosched
