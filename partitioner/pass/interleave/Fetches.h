// Decides which accesses are fetched together. Each is a remote node of a DDG.
#pragma once

#include "interleave/FarAccesses.h"

#include <functional>

namespace earth {

struct FetchRules {
  double Cycles; // That a fetch takes.
  // Whether an address that needs this load can be worked out early.
  std::function<bool(llvm::LoadInst &)> IsAtHand;
  // The access itself moves up to the first of its group. Otherwise only its address does.
  bool MovesAccess = false;
};

// Those that are made together, where the first is needed.
using Fetches = llvm::SmallVector<FarAccess, 2>;

// It touches no memory, and cannot trap.
bool isPureArithmetic(const llvm::Instruction &I);

Partition partitionFetches(llvm::ArrayRef<FarAccess> Far, const FetchRules &Rules);

// Those that the partition has put in one thread. This moves code within blocks.
std::vector<Fetches> groupFetches(llvm::ArrayRef<FarAccess> Far, const Partition &Threads,
                                  const FetchRules &Rules);

} // namespace earth
