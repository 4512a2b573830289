#include "graph/partition_file.h"
#include "graph/validity.h"
#include "schedule/across_nodes.h"
#include "testbed/commands/shared_options.h"
#include "testbed/partitioning/commands.h"
#include "testbed/partitioning/graph_argument.h"
#include "testbed/partitioning/network_options.h"
#include "testbed/partitioning/partition_report.h"

namespace earth {
namespace {

struct score_options {
  graph_argument input;
  std::string partition_file;
  std::optional<machine> target;
  network_options network;
  partition_report_options report;
};

// The file's placement is kept if it has one, and the machine has a use for it.
partition placed_partition(const ddg &graph, saved_partition saved, const machine &target,
                           const std::string &file) {
  if (saved.placement.empty() || target.node_count == 1)
    return place_across_nodes(graph, target, std::move(saved.parts));
  saved.parts.placement = std::move(saved.placement);
  if (const auto violation = find_violation(graph, saved.parts, target))
    throw input_error(input_name(file), "placement", "not a valid partition: " + *violation);
  return std::move(saved.parts);
}

void run_score(const score_options &options) {
  if (options.input.file == "-" && options.partition_file == "-")
    throw input_error("score", "only one of FILE and PARTITION can be standard input");
  const ddg graph = read_graph(options.input);
  const saved_partition saved =
      parse_partition_file(read_input(options.partition_file), graph, options.target);
  const machine target = with_network(saved.target, options.network);
  const partition parts = placed_partition(graph, saved, target, options.partition_file);
  report_partition({graph, parts, target, saved.algorithm}, options.report);
}

} // namespace

void add_score_command(command program) {
  const auto options = std::make_shared<score_options>();
  command score = program.add_subcommand("score", "Check and simulate a partition made elsewhere");
  add_graph_argument(score, options->input).required();
  score
      .add_text({"PARTITION", "",
                 "JSON with threads, and optionally signals, a placement and a default machine"},
                options->partition_file)
      .required();
  add_machine_options(score, options->target);
  add_network_options(score, options->network);
  add_partition_report_options(score, options->report);
  score.set_examples(
      {"echo 'digraph { a -> {b c} }' > fork.dot",
       R"(echo '{"threads": [["a", "b"], ["c"]]}' | earth score fork.dot - --machine spn)",
       R"(echo '{"threads": [["a", "b"], ["c"]], "placement": [0, 1]}' > placed.json)",
       "earth score fork.dot placed.json --machine su --node-count 2 --message-cost 100"});
  score.set_action([options] { run_score(*options); });
}

} // namespace earth
