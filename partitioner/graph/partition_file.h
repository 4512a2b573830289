// The partition file, version 1. docs/formats.md describes the format.
#pragma once

#include "graph/files.h"
#include "graph/machine.h"
#include "graph/partition.h"

namespace earth {

struct saved_partition {
  partition parts;
  machine target;
  // What made it, if the file says.
  std::optional<std::string> algorithm;
  // Apart from `parts`, and not yet checked against them or the machine. May be empty.
  std::vector<unsigned> placement;
};

// Reads a partition of the graph, for the given machine or else for the one that the file names.
// Throws input_error if there is neither, and for a partition that breaks a rule of the model.
saved_partition parse_partition_file(const input_file &file, const ddg &graph,
                                     const std::optional<machine> &given);

} // namespace earth
