// A function that has to do with global memory, and each that calls one, gets two versions. In the
// one that runs *alone* global pointers are plain ones, so it is threaded as if the program had no
// others. The one *on nodes* keeps them. The function itself only chooses between the two.
#pragma once

#include "llvm/IR/PassManager.h"

namespace earth {

void makeVersions(llvm::Module &M, llvm::FunctionAnalysisManager &Analyses);

// Follows casts to plain pointers back to their source, and makes loads of small copies.
void revealGlobalAccesses(llvm::Function &F, llvm::FunctionAnalysisManager &Analyses);

bool mentionsGlobalMemory(const llvm::Function &F);

} // namespace earth
