// From a vertex of the program over kinds to a vertex of the program over tasks, in O(n log n).
//  1. Each time in the solution has a lane for each of its sides.
//  2. A kind's tasks are laid end to end, and cut into its lanes. The two lanes in which it runs
//     beside itself come first and last, so that no task meets itself.
//  3. Two lanes side by side make a caterpillar. Only the tasks that were cut join caterpillars,
//     so there are no more cycles than among the kinds, and few tasks ever need a preemption.
#include "cosched/co_execution_graph.h"

#include "cosched/sort_by.h"

#include <algorithm>
#include <numeric>
#include <random>
#include <span>

namespace earth::cosched {
namespace {

// Ends that are this near, as a share of the whole, are a tie that rounding has blurred.
constexpr double tie_share = 1e-12;

struct lane {
  double work = 0;
  std::vector<portion> portions = {};
};

// std::shuffle gives other orders with other standard libraries.
template <typename item> void shuffle(std::span<item> items, std::minstd_rand &random) {
  for (std::size_t count = items.size(); count > 1; --count)
    std::swap(items[count - 1], items[random() % count]);
}

void cut_into_lanes(const workload &load, const std::vector<task_index> &order, double total,
                    const std::vector<lane *> &lanes) {
  const double tie = total * tie_share;
  std::size_t at = 0;
  double room = lanes.front()->work;
  for (const task_index task : order)
    for (double left = load.tasks[task].time; left > 0;) {
      while (room <= tie && at + 1 < lanes.size())
        room = lanes[++at]->work;
      const double taken = left <= room + tie || at + 1 == lanes.size() ? left : room;
      lanes[at]->portions.push_back({task, taken});
      left -= taken;
      room -= taken;
    }
}

// Takes the edges off the lanes' backs. What it leaves in them has no partner.
void join_lanes(const workload &load, std::array<lane, 2> &lanes, double duration,
                co_execution_graph &graph) {
  auto &lefts = lanes[0].portions;
  auto &rights = lanes[1].portions;
  while (!lefts.empty() && !rights.empty()) {
    const std::array<portion *, 2> ends{&lefts.back(), &rights.back()};
    const std::array speeds{load.speed(ends[0]->task, ends[1]->task),
                            load.speed(ends[1]->task, ends[0]->task)};
    const double together = std::min(ends[0]->work / speeds[0], ends[1]->work / speeds[1]);
    auto &edge = graph.edges.emplace_back();
    for (const std::size_t side : {0U, 1U}) {
      const bool is_done = ends[side]->work / speeds[side] <= together + duration * tie_share * 10;
      edge[side] = {ends[side]->task, is_done ? ends[side]->work : together * speeds[side]};
      ends[side]->work -= edge[side].work;
      if (is_done)
        lanes[side].portions.pop_back();
    }
  }
}

// Rounding in a degenerate solution can leave slivers that set a task beside itself, or that close
// a second cycle. They are the cheapest edges, and run alone instead.
void remove_slivers(const workload &load, co_execution_graph &graph) {
  sort_by(graph.edges, [&](const auto &edge) { return -cost_of_breaking(load, edge); });
  std::vector<task_index> leader(load.tasks.size());
  std::iota(leader.begin(), leader.end(), 0);
  std::vector<bool> has_cycle(load.tasks.size());
  const auto find = [&](task_index task) {
    while (leader[task] != task)
      task = leader[task] = leader[leader[task]];
    return task;
  };
  std::vector<std::array<portion, 2>> kept;
  for (const auto &edge : graph.edges) {
    const task_index left = find(edge[0].task);
    const task_index right = find(edge[1].task);
    if (edge[0].task == edge[1].task || (has_cycle[left] && has_cycle[right])) {
      for (const auto &[task, work] : edge)
        graph.work_alone[task] += work;
      continue;
    }
    has_cycle[left] = left == right || has_cycle[left] || has_cycle[right];
    leader[right] = left;
    kept.push_back(edge);
  }
  graph.edges = std::move(kept);
}

struct lanes_of_group {
  std::vector<lane *> in_order;
  std::array<lane, 2> *beside_itself = nullptr;
  lane alone;
};

void fill_lanes(const workload &load, const kind_group &group, lanes_of_group &own,
                std::minstd_rand &random) {
  // A group that is too small for the solver to see has no time at all.
  if (own.alone.work > 0 || (own.in_order.empty() && !own.beside_itself))
    own.in_order.push_back(&own.alone);
  shuffle(std::span(own.in_order), random);
  std::vector<task_index> order = group.tasks;
  // The longest stays first: if it limits the time beside itself, it then ends where a lane does.
  shuffle(std::span(order).subspan(own.beside_itself ? 1 : 0), random);
  if (own.beside_itself) {
    own.in_order.insert(own.in_order.begin(), &own.beside_itself->front());
    own.in_order.push_back(&own.beside_itself->back());
  }
  cut_into_lanes(load, order, group.work, own.in_order);
}

} // namespace

double cost_of_breaking(const workload &load, const std::array<portion, 2> &edge) {
  const auto &[left, right] = edge;
  return left.work / load.speed(left.task, right.task) * load.gain(left.task, right.task);
}

co_execution_graph build_graph(const workload &load, const std::vector<kind_group> &groups,
                               const program_solution &solution, std::uint32_t variant) {
  std::vector<std::array<lane, 2>> lanes(solution.times.size());
  std::vector<lanes_of_group> owners(groups.size());
  for (std::size_t at = 0; at < lanes.size(); ++at) {
    const auto &[first, second, duration] = solution.times[at];
    if (!second) {
      owners[first].alone.work = duration;
      continue;
    }
    lanes[at][0].work = duration * load.speeds.of(groups[first].kind, groups[*second].kind);
    lanes[at][1].work = duration * load.speeds.of(groups[*second].kind, groups[first].kind);
    if (second == first) {
      owners[first].beside_itself = &lanes[at];
    } else {
      owners[first].in_order.push_back(&lanes[at].front());
      owners[*second].in_order.push_back(&lanes[at].back());
    }
  }
  std::minstd_rand random(variant + 1);
  co_execution_graph graph{std::vector<double>(load.tasks.size())};
  const auto run_alone = [&](const lane &rest) {
    for (const auto &[task, work] : rest.portions)
      graph.work_alone[task] += work;
  };
  for (std::size_t at = 0; at < groups.size(); ++at) {
    fill_lanes(load, groups[at], owners[at], random);
    run_alone(owners[at].alone);
  }
  for (std::size_t at = 0; at < lanes.size(); ++at) {
    if (solution.times[at].second != solution.times[at].first && random() % 2 == 0)
      std::ranges::reverse(lanes[at][0].portions);
    join_lanes(load, lanes[at], solution.times[at].duration, graph);
    std::ranges::for_each(lanes[at], run_alone);
  }
  remove_slivers(load, graph);
  return graph;
}

} // namespace earth::cosched
