// Which instances must come before which. Those that follow from others by transitivity may be left
// out.
#pragma once

#include "tiling/nest.h"

namespace earth::tiling {

struct dependences {
  isl::union_map flow; // From a write to the reads of its value.
  isl::union_map all;
};

dependences find_dependences(const nest &of);

// As `all`, but updates of one element by one operator may come in any order, though not at once.
isl::union_map find_relaxed_dependences(const nest &of);

// Whether each loop that has this counter has a pair in different iterations of one run of it.
bool is_carried_by_all_loops(const nest &of, const isl::union_map &pairs, unsigned counter);

// The pairs whose second instance has a coordinate that is equal, greater or less.
isl::union_map level_pairs(const isl::union_map &pairs, const isl::union_pw_aff &along);
isl::union_map rising_pairs(const isl::union_map &pairs, const isl::union_pw_aff &along);
isl::union_map falling_pairs(const isl::union_map &pairs, const isl::union_pw_aff &along);

} // namespace earth::tiling
