// Chooses the tiles of a nest. Each becomes a thread, so they need no order known in advance: any
// tiling will do whose graph has no cycle.
#pragma once

#include "tiling/dependences.h"
#include "tiling/levels.h"
#include "tiling/tile_sizes.h"

namespace earth::tiling {

struct tiled_nest {
  nest code; // Perhaps with a reduction turned round.
  isl::union_map dependences;
  tiling tiles;
  bool is_reversed = false;

  // One level alone makes a chain, or is an ordinary independent loop.
  bool is_useful() const { return tiles.cuts() >= 2; }
  // Such as "32 x 256 along L1 and L1 + L2".
  std::string describe() const;
  // Of a tiling that is of no use.
  std::string describe_cycle() const;
  double cycles() const; // Of a whole tile.
};

// Whether tiles could do better than threads for the iterations of the outermost loop.
bool may_gain_from_tiles(const nest &of, const dependences &found);

tiled_nest choose_tiling(const nest &of, const isl::union_map &dependences,
                         const size_limits &limits);

} // namespace earth::tiling
