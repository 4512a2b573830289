#include "testbed/dataflow/exploration.h"

#include "testbed/experiments/render/gantt_chart.h"
#include "testbed/experiments/render/html.h"
#include "testbed/experiments/render/line_chart.h"

namespace earth {

using namespace dataflow;

exploration::exploration(const planning_input &input, std::vector<deployment> plans)
    : input_(input), plans_(std::move(plans)), fastest_(choose_fastest(plans_)),
      notes_(notes_on(input, {&plans_[fastest_], 1})) {}

std::string exploration::throughput_label() const {
  return is_measured() ? "million iterations a second" : "iterations a unit of time";
}

double exploration::shown_throughput(const deployment &plan) const {
  return plan.throughput() / shown_time(1);
}

bool exploration::is_pareto_optimal(const deployment &plan) const {
  return std::ranges::none_of(plans_, [&](const deployment &other) {
    const double gain = other.throughput() - plan.throughput(),
                 saving = plan.predicted.latency - other.predicted.latency;
    return gain >= 0 && saving >= 0 && (gain > 0 || saving > 0);
  });
}

data_table exploration::table() const {
  data_table result{fmt::format("Simulated on {} cores and {} GPUs", input_.request.machine.cpus,
                                input_.request.machine.gpus),
                    {"scheduler", "degree", fmt::format("throughput ({})", throughput_label()),
                     fmt::format("latency ({})", time_unit())}};
  for (const deployment &plan : plans_)
    result.rows.push_back({{plan.scheduler},
                           {std::to_string(plan.vectorized.degree)},
                           {.text = fmt::format("{:.4g}", shown_throughput(plan)),
                            .is_best = is_pareto_optimal(plan)},
                           {fmt::format("{:.5g}", shown_time(plan.predicted.latency))}});
  result.note = fmt::format(
      "A marked row is beaten by none in both. Fastest, to within 2%: --scheduler {} --degree {}",
      plans_[fastest_].scheduler, plans_[fastest_].vectorized.degree);
  return result;
}

std::string exploration::format_for_people() const {
  const data_table rows = table();
  return format_text_tables({&rows, 1}) + format_notes(notes_);
}

std::string exploration::format_json() const {
  json_report plans = json_report::array();
  for (const deployment &plan : plans_)
    plans.emplace_back(describe_plan(input_, plan))["pareto"] = is_pareto_optimal(plan);
  return format_json_report({{"time_unit", is_measured() ? "ns" : "graph"},
                             {"plans", plans},
                             {"fastest", fastest_},
                             {"notes", notes_}});
}

std::string exploration::format_curves() const {
  line_chart charts[] = {{"Throughput against latency", fmt::format("latency ({})", time_unit()),
                          throughput_label(), true, 0},
                         {"Throughput against degree", "degree", throughput_label(), true, 0}};
  for (const deployment &plan : plans_) {
    const double xs[] = {shown_time(plan.predicted.latency),
                         static_cast<double>(plan.vectorized.degree)};
    for (std::size_t index = 0; index < std::size(charts); ++index) {
      std::vector<chart_series> &all = charts[index].series;
      auto series = std::ranges::find(all, plan.scheduler, &chart_series::name);
      if (series == all.end())
        series = all.insert(series, {plan.scheduler});
      series->points.push_back({xs[index], shown_throughput(plan)});
    }
  }
  return format_line_charts(charts);
}

std::string exploration::format_gantt() const {
  const deployment &plan = plans_[fastest_];
  const mapping::platform &machine = plan.work.machine;
  gantt_chart chart{.time_label = time_unit(),
                    .styles = {{"block 0", "#8fcdf0"},
                               {"block 1", "#f7b878"},
                               {"block 2", "#b5dfa8"},
                               {"block 3", "#dcc6ec"}}};
  for (unit_index unit = 0; unit < machine.units(); ++unit)
    chart.lanes.push_back({unit_name(machine, unit)});
  if (machine.gpus > 0)
    chart.lanes.push_back({"bus", true});
  for (const activity &each :
       simulate_blocks(plan.work, plan.units, plan.order, chart.styles.size()))
    chart.bars.push_back({each.resource, each.block, shown_time(each.start), shown_time(each.end),
                          name_of_task(input_.application.flow, plan.vectorized.tasks[each.task])});
  return html_heading(fmt::format("The first blocks of {} at degree {}", plan.scheduler,
                                  plan.vectorized.degree)) +
         format_gantt_overview(chart) + format_gantt_close_up(chart);
}

std::string exploration::format_page() const {
  std::string body = html_paragraph("All figures are simulated. Throughput is in steady state, "
                                    "with blocks overlapping. Latency is "
                                    "one block's time through the idle graph.");
  for (const std::string &note : notes_)
    body += html_paragraph("Note: " + note + ".");
  const data_table rows = table();
  return html_page("Degrees and mappings of " + input_.application.flow.name,
                   body + format_curves() + format_gantt() + format_html_tables({&rows, 1}));
}

} // namespace earth
