#include "graph/input_error.h"
#include "testbed/commands/json_report.h"
#include "testbed/cosched/experiment/experiment_report.h"

#include <filesystem>
#include <fmt/format.h>

namespace earth::cosched_experiment {
namespace {

constexpr std::array<const char *, figure_count> figure_keys = {"max_pair",
                                                                "caterpillar_split",
                                                                "costly_caterpillar_split",
                                                                "cost_aware_split",
                                                                "edge_breaking",
                                                                "pairing_gain",
                                                                "preemption_gain",
                                                                "costly_preemption_gain",
                                                                "cost_aware_gain",
                                                                "edge_breaking_gain",
                                                                "preempted",
                                                                "preemptions",
                                                                "max_pair_alone",
                                                                "caterpillar_split_alone"};

table_entry percent(double share) { return {fmt::format("{:.1f}%", 100 * share)}; }

table_entry beside_paper(double share, paper_range paper) {
  return {percent(share).text, fmt::format("({}-{}%)", paper.least, paper.most)};
}

// Over all sizes, each of which has the same number of instances.
double mean_of(const results &found, std::size_t subject, family drawn, figure which) {
  sample means;
  for (const cell &measured : found.cells)
    if (measured.where.subject == subject && measured.where.drawn == drawn)
      means.add(measured.mean(which));
  return means.mean();
}

// Over all subjects and families.
double mean_at_size(const results &found, std::uint32_t tasks, figure which) {
  sample means;
  for (const cell &measured : found.cells)
    if (measured.where.tasks == tasks)
      means.add(measured.mean(which));
  return means.mean();
}

std::string explain_subject(const design &plan, const results &found, std::size_t subject) {
  const auto mean = [&](figure which) {
    sample means;
    for (const family drawn : families)
      means.add(100 * mean_of(found, subject, drawn, which));
    return means.mean();
  };
  const double pairing = mean(pairing_gain);
  const pair_statistics &pairs = found.pairs[subject];
  return fmt::format(
      "{}: pairing saves {:.1f}%, {} the paper's range. The median pair's speeds sum to {:.2f}, "
      "and with equal work of every kind no schedule saves more than {:.1f}%. Preemption saves "
      "{:.1f}% more, as the time with one task alone goes from {:.0f}% to {:.0f}% of the makespan.",
      printable(label_of(plan, subject)), pairing,
      pairing < paper_pairing_gain.least  ? "below"
      : pairing > paper_pairing_gain.most ? "above"
                                          : "within",
      pairs.summed_speeds[1], 100 * pairs.best_gain, mean(preemption_gain), mean(max_pair_alone),
      mean(caterpillar_split_alone));
}

data_table tabulate_pairs(const design &plan, const results &found) {
  data_table table{
      .title = "Why pairing gains what it does: the pairs of kinds",
      .header = {"speeds", "kinds", "can share", "sum over 1", "sum: 10th", "median", "90th",
                 "best saving", "max-pair"},
      .note = fmt::format(
          "Two tasks whose speeds sum to s save 1 - 1/s while they run together, so the paper's "
          "{} to {}% needs sums of at least {:.2f} to {:.2f}. The best saving is the optimum for "
          "equal work of every kind. Max-pair's saving, for {} tasks of random durations, is "
          "beside it.",
          paper_pairing_gain.least, paper_pairing_gain.most,
          100.0 / (100 - paper_pairing_gain.least), 100.0 / (100 - paper_pairing_gain.most),
          plan.sizes.back())};
  for (const cell &measured : found.cells) {
    const setting &where = measured.where;
    if (where.drawn != family::random || where.tasks != plan.sizes.back())
      continue;
    const pair_statistics &pairs = found.pairs[where.subject];
    table.rows.push_back({{label_of(plan, where.subject)},
                          {fmt::to_string(plan.subjects[where.subject].speeds.kinds.size())},
                          percent(pairs.can_share),
                          percent(pairs.gain_by_sharing),
                          {fmt::format("{:.2f}", pairs.summed_speeds[0])},
                          {fmt::format("{:.2f}", pairs.summed_speeds[1])},
                          {fmt::format("{:.2f}", pairs.summed_speeds[2])},
                          percent(pairs.best_gain),
                          percent(measured.mean(pairing_gain))});
  }
  return table;
}

// A row for each family and value of `varied`, with the means over all subjects.
data_table tabulate_trend(std::span<const cell> cells, std::size_t subjects,
                          const std::string &varied, double (*value_of)(const setting &)) {
  data_table table{.title = {},
                   .header = {"durations", varied, "pairing", "preemption", "alone: max-pair",
                              "caterpillar-split", "preemptions", "preempted"}};
  const std::size_t rows = cells.size() / subjects;
  for (std::size_t row = 0; row < rows; ++row) {
    const auto mean = [&](figure which) {
      sample means;
      for (std::size_t index = row; index < cells.size(); index += rows)
        means.add(cells[index].mean(which));
      return means.mean();
    };
    table.rows.push_back({{std::string(name_of(cells[row].where.drawn))},
                          {fmt::to_string(value_of(cells[row].where))},
                          percent(mean(pairing_gain)),
                          percent(mean(preemption_gain)),
                          percent(mean(max_pair_alone)),
                          percent(mean(caterpillar_split_alone)),
                          {fmt::format("{:.1f}", mean(preemptions))},
                          percent(mean(preempted))});
  }
  return table;
}

json_report report_cells(const design &plan, std::span<const cell> cells) {
  json_report list = json_report::array();
  for (const auto &[where, figures] : cells) {
    const bool has_spread = where.spread && where.drawn != family::random;
    json_report entry = {{"speeds", plan.subjects[where.subject].speeds.source},
                         {"family", name_of(where.drawn)},
                         {"tasks", where.tasks},
                         {"spread", has_spread ? json_report(*where.spread) : json_report()}};
    for (std::size_t which = 0; which < figure_count; ++which) {
      const std::optional<double> margin = figures[which].margin();
      entry[figure_keys[which]] = {{"mean", figures[which].mean()},
                                   {"margin", margin ? json_report(*margin) : json_report()}};
    }
    list.push_back(std::move(entry));
  }
  return list;
}

json_report report_paper() {
  const auto shares = [](paper_range range) {
    return json_report::array({range.least / 100.0, range.most / 100.0});
  };
  json_report paper = {{"pairing_gain", shares(paper_pairing_gain)},
                       {"preempted", shares(paper_preempted)}};
  for (const family drawn : families)
    paper["preemption_gain"][std::string(name_of(drawn))] = shares(paper_preemption_gain(drawn));
  return paper;
}

} // namespace

std::string label_of(const design &plan, std::size_t subject) {
  const auto short_name = [](const auto &measured) {
    return std::filesystem::path(measured.speeds.source).filename().string();
  };
  const std::string name = short_name(plan.subjects[subject]);
  return std::ranges::count(plan.subjects, name, short_name) > 1
             ? plan.subjects[subject].speeds.source
             : name;
}

std::vector<std::string> describe_design(const design &plan) {
  return {"A simulation, on other measurements than the paper's. Bentes and Eyraud-Dubois, "
          "\"Algorithms for Co-scheduling of Kernels on GPUs\", used the speeds and durations of "
          "60 kernels.",
          fmt::format("{} instances each of {} tasks; seed {}. {}", plan.instances,
                      fmt::join(plan.sizes, ", "), plan.seed,
                      plan.subjects.front().durations.empty()
                          ? fmt::format("Each instance draws a duration for each kind, log-uniform "
                                        "from 1 to {}.",
                                        plan.spread)
                          : "The kinds' durations are those of --durations."),
          "Uniform: every kind is as likely. Weighted: in inverse proportion to its duration. "
          "Random: every kind is as likely, and a task's time is uniform from 0 to 10."};
}

data_table compare_with_paper(const design &plan, const results &found) {
  data_table table{
      .title = "Means over all sizes, with the paper's figures in brackets",
      .header = {"speeds", "durations", "pairing", "preemption", "at 20% cost", "cost-aware",
                 "edge-breaking", "preempted"},
      .label_columns = 2,
      .note = "Pairing is what max-pair saves of the sequential time. The next four are what is "
              "saved of max-pair's time by caterpillar-split, by the same when a preemption costs "
              "20% of the mean time of a task, by making only the preemptions that pay at that "
              "cost, and by edge-breaking. Preempted is the share of "
              "the tasks that caterpillar-split pauses."};
  for (std::size_t subject = 0; subject < plan.subjects.size(); ++subject)
    for (const family drawn : families) {
      const auto mean = [&](figure which) { return mean_of(found, subject, drawn, which); };
      table.rows.push_back({{label_of(plan, subject)},
                            {std::string(name_of(drawn))},
                            beside_paper(mean(pairing_gain), paper_pairing_gain),
                            beside_paper(mean(preemption_gain), paper_preemption_gain(drawn)),
                            percent(mean(costly_preemption_gain)),
                            percent(mean(cost_aware_gain)),
                            percent(mean(edge_breaking_gain)),
                            beside_paper(mean(preempted), paper_preempted)});
    }
  return table;
}

std::vector<std::string> explain_differences(const design &plan, const results &found) {
  std::vector<std::string> paragraphs;
  paragraphs.reserve(plan.subjects.size() + 1);
  for (std::size_t subject = 0; subject < plan.subjects.size(); ++subject)
    paragraphs.push_back(explain_subject(plan, found, subject));
  const auto at_size = [&](std::uint32_t tasks) {
    return fmt::format("{} tasks take {:.1f} preemptions, and {:.1f}% of them are preempted", tasks,
                       mean_at_size(found, tasks, preemptions),
                       100 * mean_at_size(found, tasks, preempted));
  };
  paragraphs.push_back(fmt::format(
      "{}{}. The linear program is solved over kinds, so its optimum uses at most as many pairs of "
      "kinds as there are kinds, however many tasks there are. Of several schedules with that "
      "makespan, the one with the fewest preemptions is kept; the paper uses one.",
      at_size(plan.sizes.front()), plan.sizes.size() > 1 ? "; " + at_size(plan.sizes.back()) : ""));
  return paragraphs;
}

std::vector<data_table> tabulate_causes(const design &plan, const results &found) {
  data_table sizes = tabulate_trend(found.cells, plan.subjects.size(), "tasks",
                                    [](const setting &where) -> double { return where.tasks; });
  sizes.title = "Why preemption gains what it does: the number of tasks";
  sizes.note = "Means over the tables. Max-pair waits for the longer task of a pair, and so passes "
               "over a good partner of another length; preemption gains back both losses. Alone "
               "is the share of the makespan in which only one task runs.";
  data_table spreads =
      tabulate_trend(found.spread_cells, plan.subjects.size(), "spread",
                     [](const setting &where) { return where.spread.value_or(0); });
  spreads.title = "What depends on the durations: their spread";
  spreads.note = fmt::format("Means over the tables, for {} tasks. A kind's duration is "
                             "log-uniform from 1 to the spread. The rows show how far a figure "
                             "moves with the durations alone.",
                             spread_study_tasks);
  return {tabulate_pairs(plan, found), sizes, spreads};
}

std::string format_for_people(const design &plan, const results &found) {
  return fmt::format("{}\n\n{}\n{}\n\n{}", fmt::join(describe_design(plan), "\n"),
                     format_text_tables(std::array{compare_with_paper(plan, found)}),
                     fmt::join(explain_differences(plan, found), "\n"),
                     format_text_tables(tabulate_causes(plan, found)));
}

std::string format_json(const design &plan, const results &found) {
  json_report tables = json_report::array();
  for (std::size_t subject = 0; subject < plan.subjects.size(); ++subject) {
    const pair_statistics &pairs = found.pairs[subject];
    tables.push_back({{"speeds", plan.subjects[subject].speeds.source},
                      {"kinds", plan.subjects[subject].speeds.kinds.size()},
                      {"can_share", pairs.can_share},
                      {"gain_by_sharing", pairs.gain_by_sharing},
                      {"summed_speeds", pairs.summed_speeds},
                      {"best_gain", pairs.best_gain}});
  }
  return format_json_report({{"version", 1},
                             {"simulation", true},
                             {"seed", plan.seed},
                             {"instances", plan.instances},
                             {"paper", report_paper()},
                             {"tables", std::move(tables)},
                             {"cells", report_cells(plan, found.cells)},
                             {"spread_cells", report_cells(plan, found.spread_cells)}});
}

} // namespace earth::cosched_experiment
