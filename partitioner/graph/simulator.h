// Runs a partition under the FIFO scheduler of the machine model.
#pragma once

#include "graph/machine.h"
#include "graph/partition.h"

namespace earth {

struct thread_run {
  // Among those of the machine's node that runs the thread.
  unsigned eu = 0;
  double start = 0;
  double end = 0;
};

struct timeline {
  // In the partition's order.
  std::vector<thread_run> threads;
  // The threads in the order in which they were given an EU.
  std::vector<thread_index> dispatch_order;
  // For each node, when its local work ends.
  std::vector<double> finish;
  // The latest arrival of any node's result, at the machine's node 0.
  double t_end = 0;
};

// Every node must be in exactly one thread. Returns nothing if the threads wait for each other in
// a cycle, so that a search can try a partition without checking it first.
std::optional<timeline> simulate(const ddg &graph, const partition &parts, const machine &target);

} // namespace earth
