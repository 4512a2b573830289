#pragma once

#include "llvm/IR/PassManager.h"

namespace earth {

// Turns each access to global memory into a test, a plain access if that finds it on this node, and
// otherwise a call of the runtime. Returns the functions that it has changed.
llvm::SmallVector<llvm::Function *, 8> lowerGlobalAccesses(llvm::Module &M,
                                                           llvm::FunctionAnalysisManager &Analyses);

} // namespace earth
