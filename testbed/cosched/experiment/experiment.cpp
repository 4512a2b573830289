// Draws each instance, schedules it by every method, checks the schedules and averages by setting.
#include "testbed/cosched/experiment/experiment.h"

#include "schedule/portable_random.h"
#include "testbed/cosched/plan.h"
#include "testbed/experiments/sweep/parallel.h"
#include "testbed/experiments/sweep/progress_bar.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace earth::cosched_experiment {
namespace {

constexpr double longest_random_time = 10;

using trial = std::array<double, figure_count>;

// Neither the subject nor the spread counts, so that they are compared on the same draws.
std::uint64_t seed_of(std::uint64_t seed, const setting &where, std::uint32_t instance) {
  std::seed_seq mixer{static_cast<std::uint32_t>(seed), static_cast<std::uint32_t>(seed >> 32),
                      static_cast<std::uint32_t>(where.drawn), where.tasks, instance};
  std::array<std::uint32_t, 2> halves{};
  mixer.generate(halves.begin(), halves.end());
  return std::uint64_t{halves[0]} << 32 | halves[1];
}

double share_alone(const cosched::schedule &made) {
  double alone = 0;
  for (const cosched::slice &slice : made.slices)
    alone += slice.second ? 0 : slice.duration;
  return alone / made.makespan;
}

trial run_trial(cosched::problem given, std::string_view source) {
  const auto plan = [&](std::string_view method) {
    return plan_checked(cosched_method_named(method), given, source);
  };
  const auto tasks = static_cast<double>(given.tasks.size());
  const double sequential = plan("sequential").makespan;
  const cosched::schedule paired = plan("max-pair");
  const cosched::schedule split = plan("caterpillar-split");
  trial found{};
  found[max_pair] = paired.makespan / sequential;
  found[caterpillar_split] = split.makespan / sequential;
  found[edge_breaking] = plan("edge-breaking").makespan / sequential;
  given.preemption_cost = costly_preemption * total_work(given) / tasks;
  const cosched::method every_split{"every split", "", cosched::plan_with_every_split};
  found[costly_caterpillar_split] = plan_checked(every_split, given, source).makespan / sequential;
  found[cost_aware_split] = plan("caterpillar-split").makespan / sequential;
  found[pairing_gain] = 1 - found[max_pair];
  found[preemption_gain] = 1 - found[caterpillar_split] / found[max_pair];
  found[costly_preemption_gain] = 1 - found[costly_caterpillar_split] / found[max_pair];
  found[cost_aware_gain] = 1 - found[cost_aware_split] / found[max_pair];
  found[edge_breaking_gain] = 1 - found[edge_breaking] / found[max_pair];
  found[preempted] = static_cast<double>(count_preempted_tasks(given, split)) / tasks;
  found[preemptions] = static_cast<double>(split.preemptions);
  found[max_pair_alone] = share_alone(paired);
  found[caterpillar_split_alone] = share_alone(split);
  return found;
}

std::vector<cell> measure(const design &plan, const std::vector<setting> &settings, unsigned jobs) {
  // Matching takes most of the time, and has an edge for each pair of tasks.
  const auto effort = [](const setting &where) { return std::pow(where.tasks, 2); };
  double total = 0;
  for (const setting &where : settings)
    total += effort(where) * plan.instances;
  progress_bar progress(total);
  std::vector<trial> trials(settings.size() * plan.instances);
  for_each_in_parallel(trials.size(), jobs, [&](std::size_t index) {
    const setting &where = settings[index / plan.instances];
    trials[index] = run_trial(draw_instance(plan, where, index % plan.instances),
                              plan.subjects[where.subject].speeds.source);
    progress.advance(effort(where));
  });

  std::vector<cell> cells;
  for (std::size_t index = 0; index < trials.size(); ++index) {
    if (index % plan.instances == 0)
      cells.push_back({settings[index / plan.instances]});
    for (std::size_t which = 0; which < figure_count; ++which)
      cells.back().figures[which].add(trials[index][which]);
  }
  return cells;
}

pair_statistics describe_pairs(const named_speeds &speeds) {
  const cosched::speed_table &table = speeds.table;
  cosched::problem equal_work{.speeds = table, .tasks = {}};
  std::vector<double> sums;
  for (cosched::kind_index left = 0; left < table.kinds; ++left) {
    // Two of each, as a task cannot run beside itself.
    equal_work.tasks.insert(equal_work.tasks.end(), 2, {left, 1});
    for (cosched::kind_index right = 0; right <= left; ++right)
      if (table.can_share(left, right))
        sums.push_back(table.of(left, right) + table.of(right, left));
  }
  std::ranges::sort(sums);
  const double pairs = table.kinds * (table.kinds + 1.0) / 2;
  const auto percentile = [&](std::size_t percent) {
    return sums.empty() ? 0 : sums[(sums.size() - 1) * percent / 100];
  };
  const cosched::schedule best =
      plan_checked(cosched_method_named("caterpillar-split"), equal_work, speeds.source);
  return {static_cast<double>(sums.size()) / pairs,
          static_cast<double>(sums.end() - std::ranges::upper_bound(sums, 1)) / pairs,
          {percentile(10), percentile(50), percentile(90)},
          1 - best.makespan / total_work(equal_work)};
}

} // namespace

std::string_view name_of(family drawn) {
  constexpr std::array names = {"uniform", "weighted", "random"};
  return names[static_cast<std::size_t>(drawn)];
}

paper_range paper_preemption_gain(family drawn) {
  constexpr std::array<paper_range, families.size()> ranges = {{{5, 7}, {10, 12}, {3, 5}}};
  return ranges[static_cast<std::size_t>(drawn)];
}

cosched::problem draw_instance(const design &plan, const setting &where, std::uint32_t instance) {
  const subject &measured = plan.subjects[where.subject];
  portable_random random(seed_of(plan.seed, where, instance));
  std::vector<double> durations = measured.durations;
  if (where.spread) {
    durations.resize(measured.speeds.kinds.size());
    for (double &duration : durations)
      duration = std::pow(*where.spread, random.fraction());
  }
  std::vector<double> weights_so_far = durations;
  for (double &weight : weights_so_far)
    weight = where.drawn == family::weighted ? 1 / weight : 1;
  std::partial_sum(weights_so_far.begin(), weights_so_far.end(), weights_so_far.begin());

  cosched::problem drawn{.speeds = measured.speeds.table, .tasks = {}};
  for (std::uint32_t task = 0; task < where.tasks; ++task) {
    const auto kind = static_cast<cosched::kind_index>(
        std::ranges::lower_bound(weights_so_far, random.fraction() * weights_so_far.back()) -
        weights_so_far.begin());
    drawn.tasks.push_back({kind, where.drawn == family::random
                                     ? longest_random_time * (1 - random.fraction())
                                     : durations[kind]});
  }
  return drawn;
}

results run(const design &plan, unsigned jobs) {
  results found;
  std::vector<setting> by_size;
  std::vector<setting> by_spread;
  for (std::size_t index = 0; index < plan.subjects.size(); ++index) {
    const subject &measured = plan.subjects[index];
    found.pairs.push_back(describe_pairs(measured.speeds));
    for (const family drawn : families)
      for (const std::uint32_t tasks : plan.sizes)
        by_size.push_back({index, drawn, tasks,
                           measured.durations.empty() ? std::optional(plan.spread) : std::nullopt});
    for (const family drawn : {family::uniform, family::weighted})
      for (const double spread : studied_spreads)
        by_spread.push_back({index, drawn, spread_study_tasks, spread});
  }
  found.cells = measure(plan, by_size, jobs);
  found.spread_cells = measure(plan, by_spread, jobs);
  return found;
}

} // namespace earth::cosched_experiment
