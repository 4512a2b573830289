#include "testbed/mapping/mapping_report.h"

#include "testbed/commands/json_report.h"
#include "testbed/experiments/render/data_table.h"
#include "testbed/experiments/render/html.h"
#include "testbed/mapping/mapping_chart.h"

#include <fmt/core.h>
#include <numeric>

namespace earth {
namespace {

using mapping::task_index;

constexpr std::size_t most_rows = 200;

double lower_bound(const mapping::schedule &result) { return result.proven_bound.value_or(0); }

bool is_proved_optimal(const mapping::schedule &result) {
  return result.makespan <= lower_bound(result);
}

double gap(const mapping::schedule &result) {
  return is_proved_optimal(result) ? 0 : 1 - lower_bound(result) / result.makespan;
}

double end_of(const mapped_graph &subject, task_index index) {
  const auto [unit, start] = subject.result.tasks[index];
  return start + duration(subject.given, index, unit);
}

table_entry time_entry(double time) { return {fmt::format("{:.10g}", time)}; }

void shorten(data_table &table, std::size_t rows) {
  if (rows > most_rows)
    table.note = fmt::format("These are the first {} of {}; --json has all.", most_rows, rows);
}

data_table tabulate_summary(const mapped_graph &subject) {
  const mapping::schedule &result = subject.result;
  return {"The mapping",
          {"scheduler", "cores", "GPUs", "tasks", "makespan", "lower bound", "gap, %", "optimal"},
          1,
          {{{std::string(subject.scheduler)},
            {std::to_string(subject.given.machine.cpus)},
            {std::to_string(subject.given.machine.gpus)},
            {std::to_string(result.tasks.size())},
            time_entry(result.makespan),
            time_entry(lower_bound(result)),
            {fmt::format("{:.2f}", 100 * gap(result))},
            {is_proved_optimal(result) ? "proved" : "not proved"}}}};
}

data_table tabulate_tasks(const mapped_graph &subject) {
  const std::vector<mapping::placement> &places = subject.result.tasks;
  std::vector<task_index> order(places.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](task_index index) {
    return std::tuple(places[index].start, places[index].unit, end_of(subject, index), index);
  });
  order.resize(std::min(order.size(), most_rows));
  data_table table{"The tasks", {"task", "unit", "start", "end"}, 2};
  for (const task_index index : order)
    table.rows.push_back({{subject.graph[index].id},
                          {unit_name(subject.given.machine, places[index].unit)},
                          time_entry(places[index].start),
                          time_entry(end_of(subject, index))});
  shorten(table, places.size());
  return table;
}

data_table tabulate_transfers(const mapped_graph &subject) {
  const std::span transfers(subject.result.transfers);
  data_table table{"The transfers on the bus", {"from", "to", "start", "end"}, 2};
  for (const auto &[index, start] : transfers.first(std::min(transfers.size(), most_rows))) {
    const mapping::dependence &edge = subject.given.dependences[index];
    table.rows.push_back({{subject.graph[edge.from].id},
                          {subject.graph[edge.to].id},
                          time_entry(start),
                          time_entry(start + edge.on_bus)});
  }
  shorten(table, transfers.size());
  return table;
}

std::vector<data_table> tabulate(const mapped_graph &subject) {
  std::vector tables = {tabulate_summary(subject), tabulate_tasks(subject)};
  if (!subject.result.transfers.empty())
    tables.push_back(tabulate_transfers(subject));
  return tables;
}

} // namespace

std::string format_mapping_for_people(const mapped_graph &subject) {
  return format_text_tables(tabulate(subject));
}

std::string format_mapping_json(const mapped_graph &subject) {
  const mapping::schedule &result = subject.result;
  const auto id_of = [&](task_index index) {
    const ddg_node &node = subject.graph[index];
    return node.id_is_integer ? json_report::parse(node.id) : json_report(node.id);
  };
  json_report report = {{"version", 1},
                        {"scheduler", subject.scheduler},
                        {"cpus", subject.given.machine.cpus},
                        {"gpus", subject.given.machine.gpus},
                        {"makespan", result.makespan},
                        {"lower_bound", lower_bound(result)},
                        {"gap", gap(result)},
                        {"proved_optimal", is_proved_optimal(result)},
                        {"tasks", json_report::array()},
                        {"transfers", json_report::array()}};
  for (task_index index = 0; index < result.tasks.size(); ++index) {
    const auto [unit, start] = result.tasks[index];
    report["tasks"].push_back({{"id", id_of(index)},
                               {"unit", unit},
                               {"unit_name", unit_name(subject.given.machine, unit)},
                               {"start", start},
                               {"end", end_of(subject, index)}});
  }
  for (const auto &[index, start] : result.transfers) {
    const mapping::dependence &edge = subject.given.dependences[index];
    report["transfers"].push_back({{"from", id_of(edge.from)},
                                   {"to", id_of(edge.to)},
                                   {"start", start},
                                   {"end", start + edge.on_bus}});
  }
  return format_json_report(report);
}

std::string format_mapping_page(const mapped_graph &subject) {
  std::vector<std::string> names;
  for (const ddg_node &node : subject.graph.nodes())
    names.push_back(node.id);
  const gantt_chart chart = chart_mapping(subject.given, subject.result, names);
  const std::vector<data_table> tables = tabulate(subject);
  return html_page(
      fmt::format("{}, mapped by {}", subject.file, subject.scheduler),
      format_html_tables(std::span(tables).first(1)) + html_heading("The schedule") +
          format_gantt_overview(chart) + html_heading("The same, stretched to show the names") +
          format_gantt_close_up(chart) + format_html_tables(std::span(tables).subspan(1)));
}

} // namespace earth
