// Gives a nest of loops a thread for each tile. The nest stays as it is behind the new site, and
// can get threads of its own for the visits that the tiles refuse.
#pragma once

#include "loops/LoopCandidate.h"

namespace earth::tiles {

// A cheap look, which rules out most loops.
bool mayTile(const llvm::Loop &L, const LoopCandidate &Found, const Toolkit &Tools);

// For a loop that passes that: what `tileNest` would refuse it for without making a model.
Obstacle findPlainObstacle(const llvm::Loop &L, const Toolkit &Tools);

struct TileAttempt {
  bool IsTiled = false; // If so, the function's analyses are gone.
  // A bit for each depth, from the nest's own, at which every loop hands values on in memory.
  unsigned SequentialDepths = 0;
  Obstacle Why; // Empty too if tiles would not have helped.
};

TileAttempt tileNest(llvm::Loop &L, const LoopCandidate &Found, const Toolkit &Tools);

} // namespace earth::tiles
