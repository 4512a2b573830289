// What tiles have to offer besides threads, which decides whether they are worth running on one EU.
#pragma once

#include "tiling/nest.h"

namespace earth::tiling {

enum class gain : uint8_t {
  nothing, // The original loops go along the rows, and pass over some array only once.
  cache,   // They pass over the arrays again and again, but along the rows and with vectors.
  loops,   // They cross rows, or wait for their own results.
};

gain find_gain(const nest &of, const isl::union_map &dependences);

} // namespace earth::tiling
