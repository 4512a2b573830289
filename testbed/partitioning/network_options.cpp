#include "testbed/partitioning/network_options.h"

#include "graph/input_limits.h"

namespace earth {

void add_network_options(command subcommand, network_options &options) {
  subcommand.add_parsed(
      {"--node-count", "N", "Simulate this many such computers, joined by a network"},
      [&options](const std::string &text) {
        options.node_count = number_range<unsigned>{1, max_node_count}.parse("--node-count", text);
      });
  subcommand.add_parsed(
      {"--message-cost", "L", "Cycles that a message takes from one of them to another"},
      [&options](const std::string &text) {
        options.message_cost = number_range<double>{0, max_cost}.parse("--message-cost", text);
      });
}

machine with_network(machine target, const network_options &options) {
  const bool has_network = target != one_node_of(target);
  target.node_count = options.node_count.value_or(target.node_count);
  target.message_cost = options.message_cost.value_or(target.message_cost);
  if (target.node_count > 1 && !has_network && !options.message_cost)
    throw input_error(
        "--node-count",
        "give --message-cost too, or a machine file from `earth calibrate --launcher`");
  if (options.message_cost && target.node_count == 1 && !options.node_count)
    throw input_error("--message-cost", "the machine has one node; give --node-count too");
  return target;
}

} // namespace earth
