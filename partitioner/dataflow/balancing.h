// Mapping for throughput. Blocks overlap, so what counts is the load of the busiest resource and
// not the length of one block's schedule.
#pragma once

#include "dataflow/workload.h"

namespace earth::dataflow {

// Cuts the tasks, in their order, into one run of about equal time for each core.
assignment cut_evenly(const workload &work);

// An assignment that is no worse. Tasks for which `is_fixed` holds stay. The effort is bounded, and
// the result is always the same.
assignment balance(const workload &work, assignment units, const std::vector<bool> &is_fixed);

} // namespace earth::dataflow
