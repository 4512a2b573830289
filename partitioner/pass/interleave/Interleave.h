// Gives a threaded loop a second version, in which each EU overlaps the cache misses of many
// iterations. The runtime times both.
#pragma once

#include "loops/LoopBody.h"
#include "loops/LoopEmission.h"

namespace earth {

// Changes the loop's plan, if it has far accesses and nothing is in the way. A remark says which.
void interleaveLoop(EmittedLoop &Loop, const Subject &What, const Toolkit &Tools);

// Inlines what touches memory, and tidies the body.
Obstacle prepareForLanes(const LoopBody &Body, const PartialLayout &Partial);
Obstacle whyNotSuspended(const LoopBody &Body);

} // namespace earth
