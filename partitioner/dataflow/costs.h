// The times of actors and transfers for one block.
#pragma once

#include "dataflow/vectorize.h"

namespace earth::dataflow {

struct actor_cost {
  double cpu = 0;
  std::optional<double> gpu = std::nullopt;
};

struct edge_cost {
  // What a core loses by reading another's tokens.
  double between_cores = 0;
  // One way, between the host and a GPU.
  double on_bus = 0;
};

struct block_costs {
  std::uint64_t degree = 1;
  std::vector<actor_cost> actors = {};
  std::vector<edge_cost> edges = {};
};

// In nanoseconds.
struct measured_costs {
  // What the GPU's figures are from: cuda, host or none.
  std::string device = "none";
  // Ascending. It is empty if nothing was measured.
  std::vector<block_costs> degrees = {};
};

// Linear between two measured degrees, and in proportion beyond them. With no measurement, they
// are the graph's own times, or else 1 for each firing, and transfers are free.
block_costs costs_at(const application &given, const measured_costs &known, std::uint64_t degree);

// Reads what <earth/dataflow/profile.h> has printed for plans with the tasks of these graphs. A
// degree whose block is longer than the stream is left out.
measured_costs parse_profile(const graph &flow, const std::vector<task_graph> &profiled,
                             const std::string &text);

} // namespace earth::dataflow
