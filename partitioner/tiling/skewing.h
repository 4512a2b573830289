#pragma once

#include "tiling/nest.h"

namespace earth::tiling {

struct band {
  // If the nest falls into parts that follow one another, the number of each statement's.
  std::optional<hyperplane> parts;
  // Within a part, no dependence goes backwards along any of these.
  std::vector<hyperplane> hyperplanes;
};

// The outermost band of isl's scheduler, which skews and shifts loops as far as it must. It
// is empty if the scheduler gives up.
band find_band(const nest &of, const isl::union_map &dependences);

} // namespace earth::tiling
