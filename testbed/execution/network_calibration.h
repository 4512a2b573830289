// Measures the network that joins the ranks of an MPI job. docs/execution.md gives the method.
#pragma once

#include <string>

namespace earth {

struct network_measurement {
  unsigned node_count = 1;
  // One way.
  double message_ns = 0;
};

// `launcher` is a command such as "mpirun -n 2", split at white space. Throws input_error.
network_measurement measure_network(const std::string &launcher);

} // namespace earth
