// earth_global_loop_run, on the loop's home.
#pragma once

#include "shares.h"

namespace earth::nodes {

void run_loop(const earth_global_loop &loop, uint64_t count, void *frame, anchor near);

// A call that has migrated does not do so again, or a scattered tree would take a trip for each
// edge.
bool should_migrate(uint64_t address);

} // namespace earth::nodes
