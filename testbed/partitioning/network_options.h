// The options that give a machine several nodes, or change those that it has.
#pragma once

#include "graph/machine.h"
#include "testbed/commands/command_line.h"

namespace earth {

struct network_options {
  std::optional<unsigned> node_count;
  std::optional<double> message_cost;
};

// --node-count and --message-cost.
void add_network_options(command subcommand, network_options &options);

// Throws input_error if there are several nodes and nothing says what a message costs.
machine with_network(machine target, const network_options &options);

} // namespace earth
