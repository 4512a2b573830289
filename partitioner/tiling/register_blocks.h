// Most tiles of a product or a factorisation only update one block of an array from others. Such a
// *plain* tile runs a few rows and a few terms at once, so that each load serves several updates.
#pragma once

#include "tiling/tiling.h"

namespace earth::tiling {

struct plain_tiles {
  isl::set tiles;      // As parameters.
  isl::schedule order; // Of use for those only.
};

// `tile` has the tile's coordinates as parameters.
std::optional<plain_tiles> block_for_registers(const tiled_nest &of, const isl::union_set &tile);

} // namespace earth::tiling
