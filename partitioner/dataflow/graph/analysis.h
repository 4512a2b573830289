// Whether a graph can run for ever in bounded memory. Mistakes throw input_error.
#pragma once

#include "dataflow/graph/graph.h"
#include "dataflow/graph/limits.h"

namespace earth::dataflow {

// Each actor's firings in one *iteration*: the least that leave all tokens and phases as they were.
// Refuses rates that are inconsistent, with the edge, and counts of firings or tokens that
// overflow: neither the sum of the firings, nor an edge's delay plus its tokens, exceeds max_count.
std::vector<std::uint64_t> repetitions_of(const graph &flow);

// Refuses a graph that cannot finish an iteration, with a cycle that lacks tokens. Also refuses one
// for which the effort is too little to tell.
void check_liveness(const graph &flow, const std::vector<std::uint64_t> &repetitions,
                    std::int64_t effort = default_effort);

// The tokens that pass along the edge in one iteration.
std::uint64_t tokens_per_iteration(const edge &link, const std::vector<std::uint64_t> &repetitions);

struct buffer_size {
  // The most tokens that the edge holds between two firings.
  std::uint64_t capacity = 0;
  // The effort ran out, so the capacity is safe but may be far more than is needed.
  bool is_fallback = false;
};

// For each edge of a live graph. Together the capacities let a sequential schedule finish an
// iteration.
std::vector<buffer_size> buffer_sizes_of(const graph &flow,
                                         const std::vector<std::uint64_t> &repetitions,
                                         std::int64_t effort = default_effort);

} // namespace earth::dataflow
