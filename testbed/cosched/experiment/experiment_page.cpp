#include "testbed/cosched/experiment/experiment_report.h"
#include "testbed/cosched/plan_report.h"
#include "testbed/experiments/render/html.h"
#include "testbed/experiments/render/line_chart.h"

#include <fmt/format.h>

namespace earth::cosched_experiment {
namespace {

// Few enough for the bars to show their names.
constexpr std::uint32_t drawn_tasks = 20;

struct curve {
  std::string name;
  figure shown;
};

// In percent: a panel for each subject and family.
std::string plot_by_size(const design &plan, const results &found, const std::string &y_label,
                         const std::vector<curve> &curves) {
  std::vector<line_chart> charts;
  for (const auto &[where, figures] : found.cells) {
    if (where.tasks == plan.sizes.front()) {
      charts.push_back(
          {.title = fmt::format("{}, {}", label_of(plan, where.subject), name_of(where.drawn)),
           .x_label = "tasks",
           .y_label = y_label,
           .is_x_logarithmic = true});
      for (const curve &line : curves)
        charts.back().series.push_back({line.name});
    }
    for (std::size_t index = 0; index < curves.size(); ++index) {
      const sample &values = figures[curves[index].shown];
      charts.back().series[index].points.push_back({static_cast<double>(where.tasks),
                                                    100 * values.mean(),
                                                    100 * values.margin().value_or(0)});
    }
  }
  return format_line_charts(charts);
}

// Of the subject with the most to gain.
std::string draw_one_instance(const design &plan, const results &found) {
  const auto subject = static_cast<std::size_t>(
      std::ranges::max_element(found.pairs, {}, &pair_statistics::best_gain) - found.pairs.begin());
  const cosched::problem given =
      draw_instance(plan, {subject, family::random, drawn_tasks, plan.spread}, 0);
  const named_speeds &speeds = plan.subjects[subject].speeds;
  std::vector<std::string> names;
  std::vector<std::string> kinds;
  for (const cosched::task &task : given.tasks) {
    names.push_back(fmt::to_string(names.size() + 1));
    kinds.push_back(fmt::format("{}: {}", names.back(), speeds.kinds[task.kind]));
  }
  std::string html;
  for (const std::string_view method : {"max-pair", "caterpillar-split", "edge-breaking"}) {
    const cosched::schedule made = plan_checked(cosched_method_named(method), given, speeds.source);
    html +=
        html_heading(fmt::format("One instance by {}: makespan {:.1f}", method, made.makespan)) +
        format_gantt_overview(chart_plan(given, made, names));
  }
  return html + html_paragraph(fmt::format("The instance has {} tasks of random durations, which "
                                           "take {:.1f} in sequence. Their kinds, in {}, are {}.",
                                           drawn_tasks, total_work(given), label_of(plan, subject),
                                           fmt::join(kinds, "; ")));
}

} // namespace

std::string format_page(const design &plan, const results &found) {
  std::string body;
  for (const std::string &paragraph : describe_design(plan))
    body += html_paragraph(paragraph);
  body += format_html_tables(std::array{compare_with_paper(plan, found)});
  body += html_heading("The differences from the paper");
  for (const std::string &paragraph : explain_differences(plan, found))
    body += html_paragraph(paragraph);
  body += format_html_tables(tabulate_causes(plan, found));
  body += html_heading("Makespan") + html_paragraph("Bars are 95% intervals of the mean.");
  body += plot_by_size(plan, found, "% of sequential",
                       {{"caterpillar-split", caterpillar_split},
                        {"caterpillar-split at 20% cost", costly_caterpillar_split},
                        {"cost-aware, at 20% cost", cost_aware_split},
                        {"edge-breaking", edge_breaking},
                        {"max-pair", max_pair}});
  body += html_heading("Preempted tasks");
  body += plot_by_size(plan, found, "% of tasks", {{"caterpillar-split", preempted}});
  return html_page("Co-scheduling of kernels: the paper's experiment",
                   body + draw_one_instance(plan, found));
}

} // namespace earth::cosched_experiment
