// Cuts a nest into tiles one hyperplane at a time, keeping the graph of tiles free of cycles.
#pragma once

#include "tiling/nest.h"

namespace earth::tiling {

// One coordinate of the tiles.
struct level {
  isl::union_pw_aff coordinate; // Of each instance.
  // With no hyperplane the level is a *split*, which numbers pieces of the index set.
  hyperplane along;
  long size = 0;
};

struct tiling {
  std::vector<level> levels;
  // Hyperplanes that would have made a cycle. Their tiles are merged into one thread.
  std::vector<hyperplane> merged;
  std::string cycle; // The first such.

  size_t cuts() const;
  // Maps instances to tiles.
  isl::union_map tile_of(const nest &within) const;
};

level cut_along(const hyperplane &along, long size);

// Adds a level of that size if it can. Otherwise it splits the index set first, or else halves the
// size, down to `smallest`, or else merges.
void add_level(tiling &so_far, const nest &of, const isl::union_map &dependences,
               const hyperplane &along, long size, long smallest);

} // namespace earth::tiling
