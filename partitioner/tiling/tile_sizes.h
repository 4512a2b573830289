#pragma once

#include "tiling/nest.h"

namespace earth::tiling {

struct size_limits {
  long cache_bytes = 256 << 10; // Of the second level, which is a core's own.
  long fixed_size = 0;          // If not 0, the size along every hyperplane.
};

// A power of two for each hyperplane, unless the size is fixed.
std::vector<long> choose_sizes(const nest &of, const isl::union_map &dependences,
                               const std::vector<hyperplane> &hyperplanes,
                               const size_limits &limits);

} // namespace earth::tiling
