// The graph of tiles, as code that lists it at run time.
#pragma once

#include "schedule/planner.h"
#include "tiling/tiling.h"

namespace earth::tiling {

// In generated code, the coordinates of the tile at hand are the parameters "tile0", "tile1" and so
// on.
inline const std::string tile_parameter = "tile";

class tile_graph {
public:
  explicit tile_graph(const tiled_nest &of);

  // Each statement of these is a call, with the coordinates of a tile as its arguments.
  isl::ast_node list_tiles() const;
  // It may name one more than once.
  isl::ast_node list_successors() const;

  // For the smallest parameters that give a few tiles each way, or a corner if there are more.
  plan_request small_instance() const;

private:
  const tiled_nest &nest_;
  isl::set tiles_;
  isl::map edges_;
};

} // namespace earth::tiling
