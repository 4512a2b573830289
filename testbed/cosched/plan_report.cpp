#include "testbed/cosched/plan_report.h"

#include "testbed/commands/json_report.h"
#include "testbed/experiments/render/data_table.h"
#include "testbed/experiments/render/html.h"

#include <fmt/format.h>

namespace earth {
namespace {

constexpr std::size_t most_listed_slices = 1000;
constexpr std::size_t most_drawn_gpus = 32;

table_entry time_entry(double time) { return {fmt::format("{:.6g}", time)}; }

data_table tabulate_summary(const planned_tasks &plan) {
  const double saved = plan.sequential > 0 ? 1 - plan.made.makespan / plan.sequential : 0;
  return {.title = fmt::format("{}: {} task{} on {} GPU{}, simulated", plan.source,
                               plan.names.size(), plan.names.size() == 1 ? "" : "s",
                               plan.given.gpus, plan.given.gpus == 1 ? "" : "s"),
          .header = {"method", "makespan", "lower bound", "sequential", "saved", "preemptions"},
          .rows = {{{std::string(plan.method)},
                    time_entry(plan.made.makespan),
                    time_entry(plan.lower_bound),
                    time_entry(plan.sequential),
                    {fmt::format("{:.1f}%", 100 * saved)},
                    {fmt::to_string(plan.made.preemptions)}}}};
}

data_table tabulate_slices(const planned_tasks &plan) {
  data_table table{.title = "Slices",
                   .header = {"gpu", "task", "beside", "start", "duration"},
                   .label_columns = 3};
  const std::span slices = plan.made.slices;
  for (const cosched::slice &slice : slices.first(std::min(slices.size(), most_listed_slices)))
    table.rows.push_back({{fmt::to_string(slice.gpu)},
                          {plan.names[slice.first]},
                          {slice.second ? plan.names[*slice.second] : ""},
                          time_entry(slice.start),
                          time_entry(slice.duration)});
  if (table.rows.size() < slices.size())
    table.note = fmt::format("These are the first {} of {} slices; --json gives all.",
                             table.rows.size(), slices.size());
  return table;
}

} // namespace

gantt_chart chart_plan(const cosched::problem &given, const cosched::schedule &made,
                       std::span<const std::string> names) {
  gantt_chart chart{
      .time_label = "time",
      .styles = {{"task", "#8fcdf0"}, {"piece of a preempted task", "#f0a85a", true}}};
  std::optional<std::uint32_t> last_gpu;
  for (const task_piece &piece : join_slices(given, made)) {
    if (piece.gpu != last_gpu) {
      if (chart.lanes.size() == 2 * most_drawn_gpus) {
        chart.time_label = fmt::format("time, on the first {} GPUs", most_drawn_gpus);
        break;
      }
      for (const char lane : {'A', 'B'})
        chart.lanes.push_back({fmt::format("GPU {}, {}", piece.gpu, lane)});
      last_gpu = piece.gpu;
    }
    chart.bars.push_back({static_cast<std::uint32_t>(chart.lanes.size()) - 2 + piece.lane,
                          piece.is_preempted ? 1U : 0U, piece.start, piece.end, names[piece.task]});
  }
  return chart;
}

std::string format_plan_for_people(const planned_tasks &plan) {
  return format_text_tables(std::array{tabulate_summary(plan), tabulate_slices(plan)});
}

std::string format_plan_json(const planned_tasks &plan) {
  json_report slices = json_report::array();
  for (const cosched::slice &slice : plan.made.slices) {
    json_report tasks = json_report::array({plan.names[slice.first]});
    if (slice.second)
      tasks.push_back(plan.names[*slice.second]);
    slices.push_back({{"tasks", std::move(tasks)},
                      {"duration", slice.duration},
                      {"start", slice.start},
                      {"gpu", slice.gpu}});
  }
  return format_json_report({{"version", 1},
                             {"method", plan.method},
                             {"gpus", plan.given.gpus},
                             {"preemption_cost", plan.given.preemption_cost},
                             {"makespan", plan.made.makespan},
                             {"lower_bound", plan.lower_bound},
                             {"sequential", plan.sequential},
                             {"preemptions", plan.made.preemptions},
                             {"slices", std::move(slices)}});
}

std::string format_plan_page(const planned_tasks &plan) {
  const gantt_chart chart = chart_plan(plan.given, plan.made, plan.names);
  return html_page("Kernels that run together",
                   format_html_tables(std::array{tabulate_summary(plan)}) +
                       html_heading("Timeline") + format_gantt_overview(chart) +
                       html_heading("Close-up") + format_gantt_close_up(chart) +
                       format_html_tables(std::array{tabulate_slices(plan)}));
}

} // namespace earth
