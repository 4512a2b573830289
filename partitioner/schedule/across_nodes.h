// Partitions for a machine of several nodes. The result is never slower than that for one node.
#pragma once

#include "schedule/algorithms.h"

namespace earth {

// The algorithm's threads, with a placement. On one node it is just `method.run`.
partition partition_across_nodes(const ddg &graph, const machine &target, const algorithm &method);

// Keeps the threads and signals of a valid partition, and chooses their placement.
partition place_across_nodes(const ddg &graph, const machine &target, partition parts);

} // namespace earth
