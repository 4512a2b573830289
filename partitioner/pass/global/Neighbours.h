#pragma once

#include "llvm/IR/Instructions.h"
#include "llvm/IR/PassManager.h"

namespace earth {

// Makes one wide load of global loads that lie close together, such as the fields of a struct.
// Those that are given must be in an order in which each comes after any that dominates it.
void joinNeighbours(llvm::ArrayRef<llvm::LoadInst *> Loads,
                    llvm::FunctionAnalysisManager &Analyses);

} // namespace earth
