// First guesses at which GPU should run which task. `together` is a plan of all the tasks for one
// GPU, and `ends` has the time at which each GPU is free.
#pragma once

#include "cosched/workload.h"

namespace earth::cosched {

using task_list = std::vector<task_index>;
// For each GPU.
using assignment = std::vector<task_list>;

// The GPU's time that each task takes, where a pair's time is shared in proportion to its work.
std::vector<double> weigh_tasks(const workload &load, const schedule &together);

// Heaviest first, keeping the GPUs' loads and their mixes of kinds alike.
assignment assign_tasks(const workload &load, const std::vector<double> &weights,
                        std::vector<double> ends);

// A stretch is a row of slices that tasks run on through. Longest first, each to the earliest GPU.
assignment assign_stretches(const workload &load, const schedule &together,
                            std::vector<double> ends);

// Cuts the plan into one piece for each GPU, so that most tasks keep their partners.
assignment assign_pieces(const workload &load, const schedule &together,
                         const std::vector<double> &ends);

} // namespace earth::cosched
