// The partitioning algorithms by name. Each is deterministic and valid on every machine.
#pragma once

#include "graph/machine.h"
#include "graph/partition.h"

namespace earth {

struct algorithm {
  std::string_view name;
  std::string_view summary;
  // For a machine of one node; see across_nodes.h for more.
  partition (*run)(const ddg &, const machine &);
  // Shown beside every efficiency table.
  bool is_baseline = false;
  // `run` throws input_error for a larger graph.
  node_index most_nodes = std::numeric_limits<node_index>::max();
};

// The default comes first.
std::span<const algorithm> algorithms();

const algorithm &default_algorithm();

// Null if there is none of that name.
const algorithm *find_algorithm(std::string_view name);

} // namespace earth
