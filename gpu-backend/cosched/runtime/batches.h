// Two things to do with kernels that are ready together. Each runs every iteration once. Afterwards
// a kernel's own queue may be given what must follow it.
#pragma once

#include "cosched/runtime/kernel_profile.h"
#include "cosched/runtime/lanes.h"

namespace earth::cosched {

struct planning {
  decltype(&earth_plan_kernels) planner = nullptr;
  const char *method = "caterpillar-split";
};

// Issues the whole plan, and does not wait for it. The plan's first kernel goes to `idle_lane`.
void follow_plan(lanes &both, unsigned idle_lane, std::span<const ready_kernel> kernels,
                 const kernel_profile &profile, const planning &how);

// Times slices of the kernels alone and in pairs, and waits for them.
void measure_pairs(lanes &both, std::span<const ready_kernel> kernels, kernel_profile &profile);

} // namespace earth::cosched
