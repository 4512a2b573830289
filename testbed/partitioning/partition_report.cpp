#include "testbed/partitioning/partition_report.h"

#include "graph/dot_output.h"
#include "graph/evaluation.h"
#include "graph/files.h"
#include "graph/tight_bound.h"
#include "testbed/commands/json_report.h"
#include "testbed/commands/machine_report.h"
#include "testbed/commands/shared_options.h"

#include <set>

namespace earth {
namespace {

struct outcome : partitioned_graph {
  evaluation figures;
  double t_tight = 0;

  [[nodiscard]] bool has_network() const { return target.node_count > 1; }
  [[nodiscard]] bool is_proved_optimal() const {
    return parts.proved_optimal || figures.run.t_end <= t_tight;
  }
};

json_report id_as_given(const ddg_node &node) {
  if (!node.id_is_integer)
    return node.id;
  return node.id.starts_with('-') ? json_report(std::stoll(node.id))
                                  : json_report(std::stoull(node.id));
}

json_report ids_as_given(const ddg &graph, const std::vector<node_index> &nodes) {
  json_report ids = json_report::array();
  for (const node_index index : nodes)
    ids.push_back(id_as_given(graph[index]));
  return ids;
}

std::string format_as_json(const outcome &result) {
  json_report threads = json_report::array();
  for (const auto &thread : result.parts.threads)
    threads.push_back(ids_as_given(result.graph, thread));
  json_report signals = json_report::array();
  for (const auto [from, to] : result.parts.signals)
    signals.push_back(ids_as_given(result.graph, {from, to}));
  json_report report = {
      {"version", 1},
      {"algorithm", result.algorithm ? json_report(*result.algorithm) : json_report()},
      {"machine", as_machine_file(result.target)},
      {"t_end", result.figures.run.t_end},
      {"t_crit", result.figures.bounds.t_crit},
      {"t_lowest", result.figures.bounds.t_lowest},
      {"t_tight", result.t_tight},
      {"optimal", result.is_proved_optimal()},
      {"efficiency", result.figures.efficiency},
      {"affinity", result.figures.affinity},
      {"threads", std::move(threads)},
      {"signals", std::move(signals)}};
  if (result.has_network())
    report["placement"] = result.parts.placement;
  return format_json_report(report);
}

std::string format_threads(const outcome &result) {
  const int width = result.has_network() ? 9 : 4;
  std::string text = fmt::format("{:>6} {:>{}} {:>12} {:>12}  nodes\n", "thread",
                                 result.has_network() ? "node:EU" : "EU", width, "start", "end");
  for (std::size_t thread = 0; thread < result.parts.threads.size(); ++thread) {
    const thread_run &run = result.figures.run.threads[thread];
    const std::string eu = result.has_network()
                               ? fmt::format("{}:{}", result.parts.placement[thread], run.eu)
                               : std::to_string(run.eu);
    text +=
        fmt::format("{:>6} {:>{}} {:>12.10g} {:>12.10g} ", thread, eu, width, run.start, run.end);
    for (const node_index node : result.parts.threads[thread])
      text += " " + printable(result.graph[node].id);
    text += "\n";
  }
  for (const auto [from, to] : result.parts.signals)
    text += fmt::format("signal {} -> {}\n", printable(result.graph[from].id),
                        printable(result.graph[to].id));
  return text;
}

std::size_t count_places(const partition &parts) {
  return std::set(parts.placement.begin(), parts.placement.end()).size();
}

// The summary comes last, where it stays on the screen however many threads there are.
std::string format_for_people(const outcome &result) {
  std::string text = format_threads(result) + "\n";
  const auto line = [&](std::string_view label, const std::string &value) {
    text += fmt::format("{:<11} {}\n", label, value);
  };
  const auto cycles = [](double time) { return fmt::format("{:.10g} cycles", time); };
  const machine &target = result.target;
  line("machine", fmt::format("{} ({} EU{}, switch cost {})", printable(target.name), target.eus,
                              target.eus == 1 ? "" : "s", target.switch_cost));
  if (result.has_network())
    line("network", fmt::format("{} such nodes, {} used, message cost {}", target.node_count,
                                count_places(result.parts), target.message_cost));
  if (result.algorithm)
    line("algorithm", printable(*result.algorithm));
  line("nodes", std::to_string(result.graph.size()));
  line("threads", std::to_string(result.parts.threads.size()));
  line("signals", std::to_string(result.parts.signals.size()));
  line("t_end", cycles(result.figures.run.t_end));
  line("t_crit", cycles(result.figures.bounds.t_crit));
  line("t_lowest", cycles(result.figures.bounds.t_lowest));
  line("t_tight", cycles(result.t_tight));
  line("optimal", result.is_proved_optimal() ? "proved" : "not proved");
  line("efficiency", fmt::format("{:.2f}%", 100 * result.figures.efficiency));
  line("affinity", fmt::format("{:.2f}", result.figures.affinity));
  if (result.has_network())
    line("note",
         fmt::format("these times are simulated, not measured on {} nodes", target.node_count));
  return text;
}

} // namespace

void add_partition_report_options(command subcommand, partition_report_options &options) {
  subcommand.add_text({"--dot", "FILE", "Draw the threads; with -, instead of the report"},
                      options.dot_file);
  add_json_option(subcommand, options.json);
}

void report_partition(const partitioned_graph &subject, const partition_report_options &options) {
  const outcome result{subject, evaluate(subject.graph, subject.parts, subject.target),
                       tight_bound(subject.graph, subject.target)};
  if (!options.dot_file.empty())
    write_output(options.dot_file, format_dot(subject.graph, subject.parts));
  if (options.dot_file != "-")
    write_output("-", options.json ? format_as_json(result) : format_for_people(result));
}

} // namespace earth
