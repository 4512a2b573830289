// A device that chooses which of the ready kernels run together, and otherwise is the one that it
// wraps. Compiled loops, dataflow graphs and kernels launched by hand all pass through it.
#pragma once

#include "cosched/runtime/batches.h"

#include <functional>
#include <memory>

namespace earth::cosched {

struct pairing {
  kernel_profile profile;
  planning how = {};
  // If set, kernels are measured instead of planned, and this is called after each batch.
  std::function<void(const kernel_profile &)> keep = nullptr;
  // For EARTH_STATS.
  void (*count)(uint64_t kernels, uint64_t launches) = nullptr;
};

// The result must outlive its OS thread, which ends when no kernel is held.
std::unique_ptr<offload::device> make_pairing_device(offload::device &inner, pairing policy);

} // namespace earth::cosched
