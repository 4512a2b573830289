// A first, cheap look at a loop, which rules out most without copying them.
#pragma once

#include "Request.h"

namespace earth {

struct LoopCandidate {
  Subject What;
  bool Wanted = false; // By the request and the flags. If not, nothing is said of it.
  // It is inside a threaded loop, and is wanted in case that has too few iterations to interleave.
  bool IsOnlyForLanes = false;
  Obstacle Why;
  // It may fail, and has no annotation.
  bool IsHopeful = false;
  // Only its exits would make it so. They may also be part of its recurrence.
  bool HasFailureExits = false;
  bool Waits = false;
  bool IsGlobal = false; // It touches global memory.
  bool Writes = false;

  bool isAutomatic() const { return !What.Annotation && !Waits; }
};

LoopCandidate examineLoop(llvm::Loop &L, const Request &Asked, const Toolkit &Tools);

} // namespace earth
