// The covers against brute force, which knows only what a caterpillar is.
#include "cosched/caterpillars.h"
#include "cosched/methods.h"

#include <gtest/gtest.h>

#include <numeric>
#include <random>

namespace earth::cosched {
namespace {

using edge_list = std::vector<std::array<std::size_t, 2>>;

// A loop is given as an edge to a node of its own.
bool are_caterpillars(const edge_list &edges) {
  std::array<std::size_t, 64> part{};
  std::array<int, 64> degree{};
  std::array<int, 64> inner_neighbours{};
  std::iota(part.begin(), part.end(), 0);
  for (auto [left, right] : edges) {
    ++degree[left];
    ++degree[right];
    while (part[left] != left)
      left = part[left];
    while (part[right] != right)
      right = part[right];
    if (left == right)
      return false;
    part[left] = right;
  }
  for (const auto &[left, right] : edges)
    if (degree[left] > 1 && degree[right] > 1 &&
        (++inner_neighbours[left] > 2 || ++inner_neighbours[right] > 2))
      return false;
  return true;
}

// Tries every set of edges to break, and every way to share each node's edges among copies.
class brute_force {
public:
  brute_force(const co_execution_graph &graph, double split_cost,
              const std::vector<double> &break_costs)
      : graph_(graph), split_cost_(split_cost), break_costs_(break_costs) {}

  double cheapest() {
    for (unsigned broken = 0; broken < 1U << graph_.edges.size(); ++broken) {
      double cost = 0;
      std::vector<double> alone = graph_.work_alone;
      whole_.clear();
      for (std::size_t at = 0; at < graph_.edges.size(); ++at) {
        const auto &[left, right] = graph_.edges[at];
        if ((broken >> at & 1) != 0) {
          cost += break_costs_[at];
          alone[left.task] = alone[right.task] = 1;
        } else {
          whole_.push_back({left.task, right.task});
        }
      }
      for (std::size_t node = 0; node < alone.size(); ++node)
        if (alone[node] > 0)
          whole_.push_back({node, alone.size() + node});
      split_ = whole_;
      copies_.assign(2 * alone.size(), {});
      place_end(0, 0, cost);
    }
    return best_;
  }

private:
  void place_end(std::size_t end, std::size_t next_copy, double cost) {
    if (cost >= best_)
      return;
    if (end == 2 * whole_.size()) {
      best_ = are_caterpillars(split_) ? cost : best_;
      return;
    }
    auto &own = copies_[whole_[end / 2][end % 2]];
    for (const std::size_t copy : std::vector(own)) {
      split_[end / 2][end % 2] = copy;
      place_end(end + 1, next_copy, cost);
    }
    own.push_back(next_copy);
    split_[end / 2][end % 2] = next_copy;
    place_end(end + 1, next_copy + 1, cost + (own.size() > 1 ? split_cost_ : 0));
    own.pop_back();
  }

  const co_execution_graph &graph_;
  double split_cost_;
  const std::vector<double> &break_costs_;
  edge_list whole_;
  edge_list split_;
  std::vector<std::vector<std::size_t>> copies_;
  double best_ = 1000;
};

co_execution_graph random_pseudo_tree(std::mt19937 &random, task_index most_nodes) {
  const auto below = [&](task_index bound) { return static_cast<task_index>(random() % bound); };
  const task_index nodes = 3 + below(most_nodes - 2);
  const task_index cycle = below(2) == 0 ? 0 : 3 + below(nodes - 2);
  co_execution_graph graph{std::vector<double>(nodes)};
  for (task_index node = cycle > 0 ? 0 : 1; node < nodes; ++node) {
    auto &edge = graph.edges.emplace_back();
    edge[0] = {node, 1};
    edge[1] = {node < cycle ? (node + 1) % cycle : below(node), 1};
    std::swap(edge[0], edge[below(2)]);
    graph.work_alone[node] = below(3) == 0 ? 1 : 0;
  }
  std::ranges::shuffle(graph.edges, random);
  return graph;
}

// At speed 1, so that the schedule's preemptions are the cover's splits and nothing else.
schedule run_cover(const co_execution_graph &graph, const caterpillar_cover &cover) {
  problem given{{1, {1}}, std::vector<task>(graph.work_alone.size())};
  for (std::size_t node = 0; node < given.tasks.size(); ++node)
    given.tasks[node].time = graph.work_alone[node];
  for (const auto &edge : graph.edges)
    for (const auto &[node, work] : edge)
      given.tasks[node].time += work;
  schedule made = run_steps({given.speeds, given.tasks}, walk_caterpillars(graph, cover));
  EXPECT_EQ(find_violation(given, made), std::nullopt);
  return made;
}

void compare_with_brute_force(double split_cost, bool may_break, task_index most_nodes) {
  int repaired = 0;
  for (unsigned seed = 0; seed < 250; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    const auto graph = random_pseudo_tree(random, most_nodes);
    std::vector<double> break_costs(graph.edges.size(), forbidden);
    if (may_break)
      std::ranges::generate(break_costs, [&] { return static_cast<double>(1 + random() % 9); });
    const auto cover = cover_with_caterpillars(graph, split_cost, break_costs);
    ASSERT_EQ(cover.cost, brute_force(graph, split_cost, break_costs).cheapest());
    const auto preemptions = static_cast<double>(run_cover(graph, cover).preemptions);
    double paid = preemptions > 0 ? preemptions * split_cost : 0;
    for (std::size_t at = 0; at < break_costs.size(); ++at)
      paid += cover.roles[at] == edge_role::broken ? break_costs[at] : 0;
    ASSERT_EQ(paid, cover.cost);
    repaired += cover.cost > 0 ? 1 : 0;
  }
  EXPECT_GT(repaired, 100);
}

TEST(caterpillars, splits_are_the_fewest) { compare_with_brute_force(1, false, 11); }

TEST(caterpillars, breaks_are_the_cheapest) { compare_with_brute_force(forbidden, true, 10); }

TEST(caterpillars, a_mix_of_both_is_the_cheapest) { compare_with_brute_force(3, true, 9); }

} // namespace
} // namespace earth::cosched
