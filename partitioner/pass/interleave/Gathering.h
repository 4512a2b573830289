// Interleaves a loop whose iterations wait for global memory. Where cache misses have a prefetch
// for each lane, these have one call in each round, which reads the values of thousands.
#pragma once

#include "Toolkit.h"
#include "loops/LoopEmission.h"

namespace earth {

struct GatheringLanes {
  llvm::Function *Run = nullptr; // Null if it cannot have any.
  uint64_t Count = 0;
};

GatheringLanes gatherInLanes(const EmittedLoop &Loop, const Subject &What, const Toolkit &Tools);

} // namespace earth
