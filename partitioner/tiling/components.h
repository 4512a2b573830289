#pragma once

#include "tiling/integer_sets.h"

namespace earth::tiling {

// The strongly connected components of the graph that `pairs` makes of disjoint `pieces`, as lists
// of indices. No pair leads to an earlier component.
std::vector<std::vector<size_t>> ordered_components(const std::vector<isl::set> &pieces,
                                                    const isl::union_map &pairs);

} // namespace earth::tiling
