// The methods that start from the linear program: solve it, build the co-execution graph, make
// caterpillars of it, and run them. The program has many optima, so several are tried.
#include "cosched/one_gpu.h"

#include "cosched/caterpillars.h"

#include <cmath>

namespace earth::cosched {
namespace {

// Each costs one pass over the tasks, and none needs the program solved again.
constexpr std::uint32_t variants = 16;

enum class repair { breaks, splits, cheaper_of_both };

caterpillar_cover find_cover(const workload &load, const co_execution_graph &graph, repair how) {
  std::vector<double> break_costs;
  break_costs.reserve(graph.edges.size());
  for (const auto &edge : graph.edges)
    break_costs.push_back(how == repair::splits ? forbidden : cost_of_breaking(load, edge));
  if (how == repair::breaks)
    return cover_with_caterpillars(graph, forbidden, break_costs);
  return cover_with_caterpillars(graph, how == repair::splits ? 1 : load.preemption_cost,
                                 break_costs);
}

schedule plan_caterpillars(const workload &load, std::initializer_list<repair> repairs) {
  if (load.tasks.size() <= 2)
    return plan_pairs(load);
  const auto groups = group_by_kind(load.tasks);
  const auto solution = solve_program(load.speeds, groups);
  std::optional<schedule> best;
  for (std::uint32_t variant = 0; variant < variants; ++variant) {
    const auto graph = build_graph(load, groups, solution, variant);
    for (const repair how : repairs) {
      const auto cover = find_cover(load, graph, how);
      schedule made = run_steps(load, walk_caterpillars(graph, cover));
      if (cover.cost == 0)
        return made;
      if (!best || is_better(made, *best))
        best = std::move(made);
    }
  }
  return std::move(*best);
}

} // namespace

bool is_better(const schedule &left, const schedule &right) {
  const bool is_tie = std::abs(left.makespan - right.makespan) <= right.makespan * 1e-10;
  return is_tie ? left.preemptions < right.preemptions : left.makespan < right.makespan;
}

schedule plan_in_turn(const workload &load) {
  std::vector<step> steps;
  steps.reserve(load.tasks.size());
  for (task_index index = 0; index < load.tasks.size(); ++index)
    steps.push_back({{index, load.tasks[index].time}});
  return run_steps(load, steps);
}

schedule plan_breaks(const workload &load) { return plan_caterpillars(load, {repair::breaks}); }

schedule plan_splits(const workload &load) { return plan_caterpillars(load, {repair::splits}); }

schedule plan_splits_or_breaks(const workload &load) {
  if (load.preemption_cost == 0)
    return plan_splits(load);
  // A leaf pays its charge beside its partner, for more or less than the cover reckons. So the
  // two pure repairs are tried as well.
  return plan_caterpillars(load, {repair::breaks, repair::cheaper_of_both, repair::splits});
}

} // namespace earth::cosched
