// A graph that is known to run, and what is known of the actors that come with earth.
#pragma once

#include "dataflow/graph/graph.h"

#include <array>

namespace earth::dataflow {

// One of <earth/dataflow/actors.h>.
struct shipped_actor {
  std::string_view name;
  // Its attributes, besides `type`.
  std::array<std::string_view, 2> settings = {};
  bool has_kernel = false;
  // The graph uses its array in place, so it takes no time.
  bool lends = false;
};

// Null for a class of the user's.
const shipped_actor *find_shipped(const actor &which);

struct application {
  graph flow;
  std::vector<std::uint64_t> repetitions;
};

// Throws input_error unless the graph is consistent and live. A shipped actor has one output at
// most, so all edges from it come to share that.
application check_application(graph flow);

} // namespace earth::dataflow
