#pragma once

#include "graph/machine.h"
#include "graph/partition.h"

namespace earth {

// For each thread of a valid partition, the machine's node where it can start soonest. Nodes are
// taken into use in order, and only to gain time.
std::vector<unsigned> place_greedily(const ddg &graph, partition parts, const machine &target);

} // namespace earth
