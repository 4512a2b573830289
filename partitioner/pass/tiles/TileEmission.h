#pragma once

#include "emit/RuntimeAbi.h"
#include "tiles/Statements.h"
#include "tiling/body_schedule.h"

namespace earth::tiles {

struct TileProgram {
  tiling::tile_body Body;
  isl::ast_node Tiles;
  isl::ast_node Successors;
  uint64_t Levels = 0;
  uint64_t Cycles = 0;
  uint64_t GainAlone = 0;
};

// Replaces the draft's nest with its tests and its tiles. If this throws, the module is as it was,
// apart from the draft.
SitePlan emitTiles(Draft &Site, const NestDraft &Prepared, const NestModel &Model,
                   const TileProgram &Program, const SitePlan::Head &Head);

} // namespace earth::tiles
