// earth_global_loop_run, on the loop's home.
#pragma once

#include "shares.h"

namespace earth::nodes {

void run_loop(const earth_global_loop &loop, uint64_t count, void *frame, anchor near);

} // namespace earth::nodes
