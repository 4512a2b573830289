// A program that an MPI launcher has started is one *node* of a *job*. Node 0 runs the program.
#pragma once

#include <earth/node_backend.h>

namespace earth::runtime {

// Null if the program runs alone. Constant once the library has loaded.
extern constinit nodes::backend *job;

// Whether the job has more EUs on this host than that has cores. Constant too.
extern constinit bool is_host_crowded;

// While the library loads. On any node but 0 it does not return.
void join_job();

} // namespace earth::runtime
