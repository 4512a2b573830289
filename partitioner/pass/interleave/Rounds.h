// Runs many iterations in lock step on one EU. Each is a *lane*.
//
// Every cut has a queue of the lanes that wait there, with an array for each of their live values.
// A round starts new lanes up to the limit, and then takes each queue through its thread. A lane
// that reaches a cut prefetches and joins that queue, so a whole round passes before it needs the
// data.
//
// A coroutine or a state machine for each lane would jump on its state, and mispredict. Here each
// thread is a plain loop over lanes, which compacts its own queue as it goes.
//
// A lane that waits for global memory leaves its addresses in the queue instead, and the round
// begins by gathering all their values. No lane may go on before that, so each queue then has two
// halves: a round reads one and fills the other.
#pragma once

#include "interleave/Cuts.h"
#include "interleave/Iteration.h"

namespace earth {

// The body's `budget` is then the number of lanes, up to `MostLanes`. That is lowered if their
// queues would take too much of the stack.
Obstacle emitRounds(const LoopBody &Body, Iteration One, llvm::ArrayRef<Cut> Cuts,
                    uint64_t &MostLanes);

} // namespace earth
