#include "dataflow/graph/analysis.h"
#include "graph/files.h"
#include "testbed/commands/json_report.h"
#include "testbed/commands/shared_options.h"
#include "testbed/dataflow/analysis/flow_argument.h"
#include "testbed/dataflow/commands.h"

#include <algorithm>

namespace earth {
namespace {

struct analyze_options {
  flow_argument input;
  bool json = false;
};

struct findings {
  dataflow::graph flow;
  std::vector<std::uint64_t> repetitions = {};
  std::vector<dataflow::buffer_size> buffers = {};
};

std::string format_json(const findings &found) {
  const dataflow::graph &flow = found.flow;
  // The names are unique, and looking each up in an ordered object would take quadratic time.
  json_report::object_t repetitions;
  for (std::size_t i = 0; i < flow.actors.size(); ++i)
    repetitions.emplace_back(flow.actors[i].name, found.repetitions[i]);
  json_report edges = json_report::array();
  for (std::size_t i = 0; i < flow.edges.size(); ++i) {
    const dataflow::edge &link = flow.edges[i];
    edges.push_back({{"name", link.name},
                     {"from", flow.actors[link.from].name},
                     {"to", flow.actors[link.to].name},
                     {"delay", link.delay},
                     {"tokens", dataflow::tokens_per_iteration(link, found.repetitions)},
                     {"capacity", found.buffers[i].capacity},
                     {"fallback", found.buffers[i].is_fallback}});
  }
  return format_json_report({{"graph", flow.name},
                             {"consistent", true},
                             {"deadlock", false},
                             {"firings", dataflow::sum_of(found.repetitions)},
                             {"repetitions", std::move(repetitions)},
                             {"edges", std::move(edges)}});
}

using table = std::vector<std::vector<std::string>>;

// The first columns hold names, and the rest numbers.
std::string format_table(const table &rows, std::size_t name_columns) {
  // One long name should not widen every row.
  constexpr std::size_t widest = 40;
  std::vector<std::size_t> widths(rows[0].size());
  for (const std::vector<std::string> &row : rows)
    for (std::size_t i = 0; i < row.size(); ++i)
      widths[i] = std::clamp(row[i].size(), widths[i], widest);
  std::string text;
  for (const std::vector<std::string> &row : rows)
    for (std::size_t i = 0; i < row.size(); ++i)
      text += (i < name_columns ? fmt::format("{:<{}}", row[i], widths[i])
                                : fmt::format("{:>{}}", row[i], widths[i])) +
              (i + 1 < row.size() ? "  " : "\n");
  return text;
}

std::string format_actors(const findings &found) {
  table rows = {{"actor", "phases", "repetitions"}};
  for (std::size_t i = 0; i < found.flow.actors.size(); ++i)
    rows.push_back({printable(found.flow.actors[i].name),
                    std::to_string(found.flow.actors[i].phases),
                    std::to_string(found.repetitions[i])});
  return format_table(rows, 1);
}

std::string format_edges(const findings &found) {
  const dataflow::graph &flow = found.flow;
  table rows = {{"edge", "from", "to", "delay", "tokens/iteration", "capacity"}};
  for (std::size_t i = 0; i < flow.edges.size(); ++i) {
    const dataflow::edge &link = flow.edges[i];
    const dataflow::buffer_size &buffer = found.buffers[i];
    rows.push_back({printable(link.name), printable(flow.actors[link.from].name),
                    printable(flow.actors[link.to].name), std::to_string(link.delay),
                    std::to_string(dataflow::tokens_per_iteration(link, found.repetitions)),
                    (buffer.is_fallback ? "*" : "") + std::to_string(buffer.capacity)});
  }
  std::string text = format_table(rows, 3);
  if (std::ranges::any_of(found.buffers, &dataflow::buffer_size::is_fallback))
    text += "* A safe bound: the search for a small capacity reached its limit of effort.\n";
  return text;
}

std::string format_for_people(const findings &found) {
  const std::uint64_t firings = dataflow::sum_of(found.repetitions);
  return fmt::format("{}: consistent, no deadlock, {} firing{} in an iteration\n\n{}{}",
                     printable(found.flow.name), firings, firings == 1 ? "" : "s",
                     format_actors(found),
                     found.flow.edges.empty() ? "" : "\n" + format_edges(found));
}

void run_analyze(const analyze_options &options) {
  findings found{read_flow(options.input)};
  found.repetitions = dataflow::repetitions_of(found.flow);
  dataflow::check_liveness(found.flow, found.repetitions);
  found.buffers = dataflow::buffer_sizes_of(found.flow, found.repetitions);
  write_output("-", options.json ? format_json(found) : format_for_people(found));
}

} // namespace

void add_analyze_command(command group) {
  const auto options = std::make_shared<analyze_options>();
  command analyze = group.add_subcommand(
      "analyze", "Check consistency and deadlock, and give repetitions and buffer sizes");
  add_flow_argument(analyze, options->input);
  add_json_option(analyze, options->json);
  analyze.set_examples({"echo 'sdf resample { topology { nodes = a, b; edges = e(a, b); }",
                        "  production { e = 2; } consumption { e = 3; } }' > resample.dif",
                        "earth dataflow analyze resample.dif"});
  analyze.set_action([options] { run_analyze(*options); });
}

} // namespace earth
