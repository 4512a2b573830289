// Rewrites the draft of a nest into a form that can be modelled.
#pragma once

#include "loops/LoopCandidate.h"
#include "loops/LoopShape.h"
#include "tiles/Accumulators.h"

namespace earth::tiles {

// The stores that the draft has gained are harmless only if the model bears out these claims.
struct NestDraft {
  LoopShape Shape;
  llvm::SmallVector<SteadyStore, 2> Steady;
  llvm::SmallVector<EarlyStore, 4> Early;
  llvm::SmallVector<Total, 1> Totals;
};

NestDraft prepareNest(Draft &Site, const llvm::Loop &L, const LoopCandidate &Found);

} // namespace earth::tiles
