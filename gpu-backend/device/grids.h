// How many device threads a launch gets.
#pragma once

#include "device.h"

namespace earth::offload {

grid grid_for_loop(const grid_limits &limits, const earth_kernel &kernel,
                   const earth_launch &launch);

// Has fewer threads than there are partials, of which there are at least two.
grid grid_for_merge(const grid_limits &limits, uint64_t partials);

// For a kernel whose threads stride over one range of iterations.
grid grid_for_row(const grid_limits &limits, uint64_t iterations);

} // namespace earth::offload
