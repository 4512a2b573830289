// Whether a graph can run for ever in bounded memory. Mistakes throw input_error.
#pragma once

#include "dataflow/graph/graph.h"

namespace earth::dataflow {

// Each actor's firings in one *iteration*: the least that leave all tokens and phases as they were.
// Refuses rates that are inconsistent, with the edge, and counts of firings or tokens that
// overflow.
std::vector<std::uint64_t> repetitions_of(const graph &flow);

// Refuses a graph that cannot finish an iteration, with a cycle that lacks tokens.
void check_liveness(const graph &flow, const std::vector<std::uint64_t> &repetitions);

} // namespace earth::dataflow
