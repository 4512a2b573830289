// LLVM works a value out on both sides of a branch if one side needed it early, and joins the two
// *twins* with a phi. That hides a counter's `i + 1`, or the row `a[i]`, from ScalarEvolution.
#pragma once

#include "copy/Draft.h"

namespace llvm {
class Loop;
} // namespace llvm

namespace earth::tiles {

// Returns whether it has merged any. The draft's analyses are then stale, and there may be more.
bool mergeTwins(Draft &Site, const llvm::Loop &Nest);

} // namespace earth::tiles
