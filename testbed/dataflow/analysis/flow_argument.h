// The dataflow graph that a subcommand works on.
#pragma once

#include "dataflow/graph/graph.h"
#include "testbed/commands/command_line.h"

namespace earth {

struct flow_argument {
  std::string file;
  // Empty unless the user chooses among the graphs of the file.
  std::string graph_name;
};

// Adds FILE, which is required, and --graph.
void add_flow_argument(command subcommand, flow_argument &input);

// Throws input_error.
dataflow::graph read_flow(const flow_argument &input);

} // namespace earth
