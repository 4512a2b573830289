// Decides whether a loop's work can run on another node. Beside its frame, that node then needs the
// plain memory that the work reads: its *captures*.
#pragma once

#include "loops/OrderedPart.h"

#include "llvm/ADT/MapVector.h"

namespace earth {

// From each global variable, or pointer that the loop is given, to the bytes around it.
using Captures = llvm::MapVector<llvm::Value *, ByteRange>;

Obstacle findCaptures(Draft &Site, const LoopShape &Shape, const OrderedPart &Ordered,
                      Captures &Found);

// Whether a call of it can run on any node with nothing but its arguments.
bool needsNoCaptures(llvm::Function &F, const Summaries &Summary);

} // namespace earth
