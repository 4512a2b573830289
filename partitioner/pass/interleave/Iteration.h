// One iteration of a body, made fit to be suspended: it shares nothing with the others but what the
// entry block computes, and its values pass from block to block only through *variables*.
#pragma once

#include "loops/LoopBody.h"
#include "loops/LoopEmission.h"

namespace earth {

struct SharedTotal {
  Reduction Sum;
  llvm::AllocaInst *Total; // Of all lanes.
  // The variables that hold an iteration's own part of it. Empty if they are not known.
  llvm::SmallPtrSet<const llvm::AllocaInst *, 4> Parts;
};

struct Iteration {
  llvm::BasicBlock *Start;  // Its ways end in `ret`. The entry block has no terminator.
  llvm::BasicBlock *Finish; // What to do after all iterations, also with no terminator.
  llvm::AllocaInst *Number; // `Start` reads it.
  std::vector<llvm::AllocaInst *> Variables;
  std::vector<SharedTotal> Totals;
};

// Before the body is tidied.
void storePartialOnce(const LoopBody &Body, const PartialLayout &Partial);

// Nothing if that is not fixed.
std::optional<uint64_t> localBytes(const LoopBody &Body);

constexpr uint64_t MostLanesWithLocals = 256;

// The body's `parent` is then the address of errno.
Iteration isolateIteration(const LoopBody &Body, const PartialLayout &Partial, uint64_t Lanes);

} // namespace earth
