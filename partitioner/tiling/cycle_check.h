// The approximate cycle check of Mullapudi and Bondhugula, "Tiling for Dynamic Scheduling".
#pragma once

#include "tiling/integer_sets.h"

namespace earth::tiling {

// The dependences between distinct tiles. `tile_of` maps instances to tiles.
isl::map tile_dependences(const isl::union_map &dependences, const isl::union_map &tile_of);

// Those between tiles that differ only in their last coordinate, and so lie on a line.
isl::map restrict_to_lines(const isl::map &between_tiles);

// Tiles that may be part of a cycle of restricted dependences. If there are none, there is no
// cycle.
isl::set find_violations(const isl::map &restricted);

// For a user, given that there are violations.
std::string describe_cycle(const isl::map &restricted);

} // namespace earth::tiling
