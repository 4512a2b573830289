// A recursion that follows global pointers would read each remote record singly. So a call whose
// argument is on another node *migrates*: it runs there, as a spread loop of one iteration.
#pragma once

#include "analysis/Effects.h"
#include "global/LocalTest.h"

namespace earth {

class Reporter;

// Before threading. The mark is on a parameter, so the function's clones have it too.
void markMigratingRecursions(llvm::Module &M, const Summaries &Summary, Reporter &Report);

// After threading. Does nothing to a function with no mark.
void emitMigration(llvm::Function &F, const LocalTests &Tests);

} // namespace earth
