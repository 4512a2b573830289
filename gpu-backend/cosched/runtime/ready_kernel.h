// A launch that is held back until it has a place in a plan.
#pragma once

#include "device/device.h"

namespace earth::cosched {

struct ready_kernel {
  std::string name;
  offload::queue_handle queue;
  offload::code_handle code;
  offload::grid shape;
  earth_kernel_arguments arguments;
  // Alone, by the profile. It is 0 if that does not know.
  double nanoseconds = 0;

  [[nodiscard]] uint64_t iterations() const { return arguments.end - arguments.begin; }
  [[nodiscard]] double work() const {
    return static_cast<double>(shape.work != 0 ? shape.work : std::max<uint64_t>(iterations(), 1));
  }
  // Partials and results belong to one launch.
  [[nodiscard]] bool can_be_sliced() const {
    return !shape.is_fixed && arguments.partials == 0 && arguments.results == 0 && iterations() > 1;
  }
};

} // namespace earth::cosched
