// Shares tasks out among GPUs. A task stays on one.
#pragma once

#include "cosched/workload.h"

namespace earth::cosched {

// Each GPU's slices start at its time in `free_at`. The makespan is the last end among them.
schedule plan_on_gpus(const workload &load, const std::vector<double> &free_at,
                      one_gpu_planner plan);

} // namespace earth::cosched
