#include "schedule/across_nodes.h"
#include "testbed/commands/shared_options.h"
#include "testbed/partitioning/commands.h"
#include "testbed/partitioning/graph_argument.h"
#include "testbed/partitioning/network_options.h"
#include "testbed/partitioning/partition_report.h"

namespace earth {
namespace {

struct partition_options {
  graph_argument input;
  std::optional<machine> target;
  network_options network;
  const algorithm *method = &default_algorithm();
  partition_report_options report;
};

void run_partition(const partition_options &options) {
  const machine target =
      with_network(required_machine(options.target, "partition"), options.network);
  const ddg graph = read_graph_for(*options.method, options.input);
  const partition parts = partition_across_nodes(graph, target, *options.method);
  report_partition({graph, parts, target, std::string(options.method->name)}, options.report);
}

} // namespace

void add_partition_command(command program) {
  const auto options = std::make_shared<partition_options>();
  command partition =
      program.add_subcommand("partition", "Partition a graph into threads and simulate them");
  add_graph_argument(partition, options->input).required();
  add_machine_options(partition, options->target);
  add_network_options(partition, options->network);
  add_algorithm_option(partition, options->method);
  add_partition_report_options(partition, options->report);
  partition.set_examples(
      {"earth gen --nodes 20 | earth partition - --machine smp",
       "echo 'digraph { a -> {b c} }' | earth partition - --eus 2 --switch-cost 16 --json",
       "earth gen --remote 0 --local-costs 1e6 | earth partition - --machine spn --node-count 8 "
       "--message-cost 60000"});
  partition.set_action([options] { run_partition(*options); });
}

} // namespace earth
