// Partitions an iteration into threads that end where it must wait for memory.
#pragma once

#include "interleave/FarAccesses.h"
#include "loops/LoopBody.h"

namespace earth {

// A thread starts at the top of `Block`. The code up to `LastPrefetch` fetches its data, and
// is otherwise harmless to run twice.
struct Cut {
  llvm::BasicBlock *Block;
  llvm::Instruction *LastPrefetch = nullptr;
  // In place of prefetches: the global loads that begin the block. The runtime makes them.
  llvm::SmallVector<llvm::LoadInst *, 2> Gathered;
};

// Each far access is a remote node of the iteration's DDG.
Partition partitionIteration(const LoopBody &Body, llvm::ArrayRef<FarAccess> Far);

// Accesses that the partition has put in one thread are fetched together. This splits blocks.
std::vector<Cut> makeCuts(const LoopBody &Body, llvm::ArrayRef<FarAccess> Far,
                          const Partition &Threads);

} // namespace earth
