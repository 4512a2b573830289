// CaterpillarSplit and EdgeBreaking of Bentes and Eyraud-Dubois, "Algorithms for Co-scheduling of
// Kernels on GPUs", and any mix of the two, as one dynamic program in linear time.
//
// Given its edges' roles, a node needs a copy for each edge of which it is a leaf, and a spine copy
// for every two spine edges (at least one if it has a loop or a leg). With splits forbidden, the
// spine edges are the heaviest path cover of the nodes that are not leaves of the graph.
//  1. Peel leaves off, folding each one's table of costs into its neighbour's.
//  2. Only cycles remain. For each role of one edge, fold the others as a path.
//  3. Read the roles back, in the opposite order.
// A spine must not be a ring. It is one only if all of a cycle's edges are spine edges and no other
// spine edge touches it, so a table also records whether some edge has opened the ring.
#include "cosched/caterpillars.h"

#include <algorithm>

namespace earth::cosched {
namespace {

// What a node's copies are so far.
enum shape : std::uint8_t { no_copy, only_leaves, bare_spine, odd_spine, even_spine, shapes };
// What an edge is to one of its ends.
enum class use : std::uint8_t { leaf, attached, spine };

constexpr std::array all_roles{edge_role::spine, edge_role::first_is_leaf,
                               edge_role::second_is_leaf, edge_role::two_leaves, edge_role::broken};

// A state is twice the shape, plus 1 if the ring is open.
constexpr std::uint8_t states = 2 * shapes;
using cost_table = std::array<double, states>;

use use_at(edge_role role, std::size_t side) {
  if (role == edge_role::spine)
    return use::spine;
  const edge_role own_leaf = side == 0 ? edge_role::first_is_leaf : edge_role::second_is_leaf;
  return role == own_leaf || role == edge_role::two_leaves ? use::leaf : use::attached;
}

struct growth {
  shape after;
  bool splits;
};

growth grow(int before, use added) {
  const auto same = static_cast<shape>(before);
  if (added == use::leaf)
    return {std::max(same, only_leaves), same != no_copy};
  if (added == use::attached)
    return {std::max(same, bare_spine), same == only_leaves};
  return {same == odd_spine ? even_spine : odd_spine, same == only_leaves || same == even_spine};
}

cost_table impossible() {
  cost_table table;
  table.fill(forbidden);
  return table;
}

class cover_finder {
public:
  cover_finder(const co_execution_graph &graph, double split_cost,
               const std::vector<double> &break_costs)
      : graph_(graph), split_cost_(split_cost), break_costs_(break_costs),
        nodes_(graph.work_alone.size()) {
    cover_.roles.resize(graph.edges.size());
    cover_.is_on_cycle.resize(graph.edges.size(), true);
    for (task_index node = 0; node < nodes_.size(); ++node)
      nodes_[node].costs[graph.work_alone[node] > 0 ? 2 * bare_spine : 2 * no_copy] = 0;
    for (std::uint32_t edge = 0; edge < graph.edges.size(); ++edge)
      for (const portion &end : graph.edges[edge]) {
        ++nodes_[end.task].degree;
        nodes_[end.task].edges_xor ^= edge;
      }
  }

  caterpillar_cover find() && {
    const auto peeled = peel_leaves();
    for (const auto &[child, edge] : peeled)
      fold(child, edge);
    for (std::uint32_t edge = 0; edge < graph_.edges.size(); ++edge)
      if (cover_.is_on_cycle[edge] && nodes_[graph_.edges[edge][0].task].degree == 2)
        solve_cycle(edge);
    for (node_data &node : nodes_)
      if (!node.is_settled) {
        const auto best = std::ranges::min_element(node.costs);
        node.state = static_cast<std::uint8_t>(best - node.costs.begin());
        cover_.cost += *best;
      }
    unfold(0);
    return std::move(cover_);
  }

private:
  struct node_data {
    cost_table costs = impossible();
    std::uint32_t degree = 0;
    // Of the edges that are not peeled: with one known, it gives the other.
    std::uint32_t edges_xor = 0;
    std::uint8_t state = 0;
    // Its state follows from another node's, or from its cycle.
    bool is_settled = false;
  };
  struct choice {
    edge_role role;
    std::uint8_t parent_before;
    std::uint8_t child;
  };
  struct folding {
    task_index child;
    std::uint32_t edge;
    std::array<choice, states> choices;
  };
  using path = std::vector<std::pair<task_index, std::uint32_t>>;

  [[nodiscard]] std::size_t side_of(task_index node, std::uint32_t edge) const {
    return graph_.edges[edge][0].task == node ? 0 : 1;
  }
  [[nodiscard]] task_index across(task_index node, std::uint32_t edge) const {
    return graph_.edges[edge][1 - side_of(node, edge)].task;
  }
  [[nodiscard]] double cost_of(edge_role role, std::uint32_t edge) const {
    return role == edge_role::broken ? break_costs_[edge] : 0;
  }

  path peel_leaves() {
    path peeled;
    for (task_index start = 0; start < nodes_.size(); ++start)
      for (task_index node = start; nodes_[node].degree == 1;) {
        const std::uint32_t edge = nodes_[node].edges_xor;
        peeled.emplace_back(node, edge);
        cover_.is_on_cycle[edge] = false;
        nodes_[node].degree = 0;
        node = across(node, edge);
        --nodes_[node].degree;
        nodes_[node].edges_xor ^= edge;
      }
    return peeled;
  }

  // The least cost of a node with one more edge, and its state before, for a ring shut and open.
  [[nodiscard]] std::array<std::pair<double, std::uint8_t>, 2> complete(task_index node,
                                                                        use last) const {
    std::array<std::pair<double, std::uint8_t>, 2> best{{{forbidden, 0}, {forbidden, 0}}};
    for (std::uint8_t state = 0; state < states; ++state) {
      const double split = grow(state / 2, last).splits ? split_cost_ : 0;
      best[state % 2] = std::min(best[state % 2], {nodes_[node].costs[state] + split, state});
    }
    return best;
  }

  void fold(task_index child, std::uint32_t edge) {
    const std::size_t side = side_of(child, edge);
    node_data &parent = nodes_[across(child, edge)];
    folding &record = foldings_.emplace_back(folding{child, edge, {}});
    cost_table after = impossible();
    for (const edge_role role : all_roles) {
      const auto completions = complete(child, use_at(role, side));
      for (std::uint8_t before = 0; before < states; ++before) {
        if (parent.costs[before] == forbidden)
          continue;
        const auto [grown, splits] = grow(before / 2, use_at(role, 1 - side));
        const double own = parent.costs[before] + cost_of(role, edge) + (splits ? split_cost_ : 0);
        for (const auto &[cost, state] : completions) {
          const bool opens = cover_.is_on_cycle[edge] ? role != edge_role::spine || state % 2 == 1
                                                      : role == edge_role::spine;
          const std::size_t next = 2U * grown + (opens || before % 2 == 1 ? 1U : 0U);
          if (own + cost < after[next]) {
            after[next] = own + cost;
            record.choices[next] = {role, before, state};
          }
        }
      }
    }
    parent.costs = after;
    nodes_[child].is_settled = true;
  }

  void unfold(std::size_t kept) {
    for (; foldings_.size() > kept; foldings_.pop_back()) {
      const auto &[child, edge, choices] = foldings_.back();
      node_data &parent = nodes_[across(child, edge)];
      const choice chosen = choices[parent.state];
      cover_.roles[edge] = chosen.role;
      parent.state = chosen.parent_before;
      nodes_[child].state = chosen.child;
    }
  }

  // Folds the cycle from the first end of `closing` round to its second, whose table it leaves as
  // it found it, like the others'. Sets all the roles and states, and returns their cost.
  double try_cycle(const path &round, std::uint32_t closing, edge_role role) {
    const task_index last = graph_.edges[closing][1].task;
    node_data &first = nodes_[round.front().first];
    std::vector<cost_table> saved;
    for (const auto &[node, edge] : round)
      saved.push_back(nodes_[node].costs);
    const cost_table saved_last = nodes_[last].costs;
    std::array<std::uint8_t, states> origins{};
    first.costs = impossible();
    for (std::uint8_t before = 0; before < states; ++before) {
      const auto [grown, splits] = grow(before / 2, use_at(role, 0));
      const std::size_t next = 2U * grown + (role != edge_role::spine ? 1U : before % 2U);
      if (const double cost = saved[0][before] + (splits ? split_cost_ : 0);
          cost < first.costs[next]) {
        first.costs[next] = cost;
        origins[next] = before;
      }
    }
    const std::size_t kept = foldings_.size();
    for (const auto &[node, edge] : round)
      fold(node, edge);
    const auto [cost, state] = complete(last, use_at(role, 1))[1];
    nodes_[last].state = state;
    nodes_[last].is_settled = true;
    unfold(kept);
    first.state = origins[first.state];
    cover_.roles[closing] = role;
    for (std::size_t at = 0; at < round.size(); ++at)
      nodes_[round[at].first].costs = saved[at];
    nodes_[last].costs = saved_last;
    return cost + cost_of(role, closing);
  }

  void solve_cycle(std::uint32_t closing) {
    path round;
    std::uint32_t edge = closing;
    task_index node = graph_.edges[closing][0].task;
    for (; node != graph_.edges[closing][1].task; node = across(node, edge)) {
      edge ^= nodes_[node].edges_xor;
      round.emplace_back(node, edge);
      nodes_[node].degree = 0;
    }
    nodes_[node].degree = 0;
    std::pair best{forbidden, edge_role::broken};
    for (const edge_role role : all_roles)
      best = std::min(best, {try_cycle(round, closing, role), role});
    cover_.cost += try_cycle(round, closing, best.second);
  }

  const co_execution_graph &graph_;
  double split_cost_;
  const std::vector<double> &break_costs_;
  std::vector<node_data> nodes_;
  std::vector<folding> foldings_;
  caterpillar_cover cover_;
};

} // namespace

caterpillar_cover cover_with_caterpillars(const co_execution_graph &graph, double split_cost,
                                          const std::vector<double> &break_costs) {
  return cover_finder(graph, split_cost, break_costs).find();
}

} // namespace earth::cosched
