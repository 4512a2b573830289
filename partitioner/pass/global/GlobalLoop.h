// A loop over global memory is spread over the nodes if it can be, and its iterations wait for
// remote values in lanes if they can. Failing both it is an ordinary site, whose threads wait on
// their stacks.
#pragma once

#include "global/Captures.h"
#include "loops/LoopEmission.h"

namespace earth {

// An earth_global_loop.
struct GlobalLoopDescription {
  llvm::Constant *Plan;
  llvm::Function *InLanes = nullptr;
  uint64_t Lanes = 0;
  uint64_t Flags = 0;
  uint64_t FrameSize = 0;
  llvm::SmallVector<llvm::Constant *, 4> Captures;

  llvm::Constant *define(llvm::Function &Owner) const;
};

class GlobalLoop {
public:
  // While the draft's loop is still whole. `NotInChunks` is why only the ordinary site will do.
  GlobalLoop(Draft &Site, const LoopShape &Shape, const OrderedPart &Ordered, Obstacle NotInChunks);

  // If so, its site must open whatever the number of EUs.
  bool waits() const { return !NotSpread || Chases; }

  // `MayHaveLanes` says that iterations can run in any order.
  void finish(const EmittedLoop &Loop, Subject What, bool MayHaveLanes);

private:
  void findAnchor(const LoopShape &Shape, const OrderedPart &Ordered);
  llvm::SmallVector<llvm::Constant *, 4> describeCaptures(const EmittedLoop &Loop) const;
  void launch(const EmittedLoop &Loop, llvm::Function *InLanes, uint64_t Lanes);

  Draft &Site;
  Obstacle NotInChunks, NotSpread;
  Captures Captured;
  bool Chases = false;
  // The first iteration's address in the array that decides where each runs, and the step to the
  // next.
  llvm::Value *Anchor = nullptr, *Stride = nullptr;
  bool IsAnchorWritten = false;
};

} // namespace earth
