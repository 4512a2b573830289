// Turns a draft's loop into the functions of an earth_loop_plan, and the draft into their launch.
#pragma once

#include "emit/Frame.h"
#include "emit/RuntimeAbi.h"
#include "loops/Counting.h"
#include "loops/OrderedPart.h"
#include "loops/Scratch.h"

namespace earth {

// Where each reduction is in a partial. Their chains no longer exist.
struct PartialLayout {
  llvm::SmallVector<std::pair<Reduction, Field>, 2> Parts;
  uint64_t Size = 0;
};

struct EmittedLoop {
  SitePlan Plan;
  llvm::Function *Run;
  bool IsCounted;
  PartialLayout Partial;
  llvm::MapVector<llvm::Value *, Field> Inputs; // Where the frame has each value of the draft.
  uint64_t FrameSize;
};

// A draft's loop, taken apart.
struct LoopParts {
  const LoopShape &Shape;
  const Slice &Issuing;
  const Counting &Counted;
  const OrderedPart &Ordered; // If it takes turns, they have been marked.
  llvm::ArrayRef<ScratchCopy> Scratches;
};

EmittedLoop emitLoop(Draft &Site, const LoopParts &Parts, const SitePlan::Head &Head,
                     uint64_t FewestIterations);

} // namespace earth
