#pragma once

#include "global/LocalTest.h"

#include "llvm/IR/PassManager.h"

namespace earth {

// Gives each innermost loop that steps through global arrays a copy with plain accesses, which the
// vectoriser can take. It runs if all of those ranges are on this node.
void testScansOnce(llvm::Function &F, const LocalTests &Tests,
                   llvm::FunctionAnalysisManager &Analyses);

} // namespace earth
