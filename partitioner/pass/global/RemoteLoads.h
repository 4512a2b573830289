// Each load of global memory is a remote node of its block's DDG.
#pragma once

#include "llvm/IR/Instructions.h"

namespace earth {

// Loads that follow one another, and are issued together.
using LoadGroup = llvm::SmallVector<llvm::LoadInst *, 2>;

// Each comes after those that dominate it.
std::vector<llvm::LoadInst *> globalLoadsIn(llvm::Function &F);

// Asks the partitioner for threads, and moves the loads of each up to its first.
std::vector<LoadGroup> groupRemoteLoads(llvm::ArrayRef<llvm::LoadInst *> Loads);

} // namespace earth
