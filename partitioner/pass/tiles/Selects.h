// A table of dynamic programming is a chain of choices between values that are nearly alike, which
// no predictor can learn. x86's back end cannot tell, and makes branches of selects on a loop's
// critical path: an alignment with affine gaps then takes 2.4 times as long as untiled.
#pragma once

#include "llvm/IR/PassManager.h"

namespace earth::tiles {

void markAsTileBody(llvm::Function &Body);

// Last of all, since the optimiser would drop the marks, and the vectoriser prefers intrinsics.
struct KeepSelectsPass : llvm::PassInfoMixin<KeepSelectsPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
};

} // namespace earth::tiles
