// What the rest of the runtime needs of runs that are programmed by hand.
#pragma once

#include "exports.h"

namespace earth::runtime {

// Any OS thread, the SU's too, while something keeps the slot's run from ending.
void signal_from_outside_run(earth_slot *slot);

} // namespace earth::runtime
