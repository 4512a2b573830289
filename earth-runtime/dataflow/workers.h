#pragma once

#include "layout.h"

namespace earth::dataflow::detail {

// Returns when every job has ended. What a job throws comes out here.
void run_workers(layout &whole);

} // namespace earth::dataflow::detail
