// Orders the instances inside a tile, for the vectoriser.
#pragma once

#include "tiling/tiling.h"

namespace earth::tiling {

// The iterations of the loops under this mark are independent.
inline const std::string independent_mark = "independent";
// So are those under this one. Their statement also reads nothing that the tile writes, but for the
// element that it is updating.
inline const std::string plain_mark = "plain";

struct shortcut {
  isl::ast_expr applies;
  isl::ast_node code;
};

struct tile_body {
  // Runs the tile that tile_graph.h's parameters name. Each statement of the nest is a call, with
  // its counters as the arguments.
  isl::ast_node code;
  std::optional<shortcut> plain; // Takes the place of `code`. See register_blocks.h.
  bool reorders_updates = false;
};

tile_body generate_body(const tiled_nest &of);

} // namespace earth::tiling
