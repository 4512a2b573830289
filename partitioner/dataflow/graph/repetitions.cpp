// Solves the balance equations (Lee and Messerschmitt, "Static Scheduling of Synchronous Data Flow
// Programs for Digital Signal Processing"). A *round* of an actor is one firing in each phase, and
// cyclo-static actors balance in rounds (Bilsen and others, "Cyclo-Static Dataflow").
//  1. Take a spanning forest of the edges in the file's order, so that the edge that is blamed is
//     the first to contradict those before it.
//  2. Give each actor its rounds as a fraction of its root's.
//  3. Check the other edges, and clear the denominators in each tree.
// The time is linear in the size of the graph.
#include "dataflow/graph/analysis.h"
#include "dataflow/graph/name_list.h"

#include <algorithm>
#include <boost/pending/disjoint_sets.hpp>
#include <fmt/core.h>

namespace earth::dataflow {
namespace {

using wide = __uint128_t;

// In lowest terms.
struct fraction {
  wide above = 1;
  wide below = 1;

  bool operator==(const fraction &) const = default;
  [[nodiscard]] bool fits() const { return above <= max_count && below <= max_count; }
};

wide common_factor(wide a, wide b) {
  return std::gcd(static_cast<std::uint64_t>(a), static_cast<std::uint64_t>(b));
}

// All the terms fit in 64 bits; those of the result need not.
fraction scaled(fraction start, wide above, wide below) {
  const wide shared = common_factor(above, below);
  above /= shared;
  below /= shared;
  const wide first = common_factor(start.above, below);
  const wide second = common_factor(above, start.below);
  return {(start.above / first) * (above / second), (start.below / second) * (below / first)};
}

struct tree_node {
  actor_index root = 0;
  std::uint32_t depth = 0;
  edge_index to_parent = 0;
  fraction rounds = {};
};

actor_index other_end(const edge &link, actor_index end) {
  return link.from == end ? link.to : link.from;
}

[[noreturn]] void refuse_overflow(const graph &flow, actor_index who) {
  throw input_error(flow.source, "actor " + excerpt(flow.actors[who].name),
                    fmt::format("the repetition counts overflow: an iteration would take more "
                                "than {} firings",
                                max_count));
}

std::vector<std::vector<edge_index>> forest_edges_at_actors(const graph &flow) {
  std::vector<std::vector<edge_index>> edges_at(flow.actors.size());
  boost::disjoint_sets_with_storage<> joined(flow.actors.size());
  for (edge_index index = 0; index < flow.edges.size(); ++index) {
    const std::size_t from = flow.edges[index].from;
    const std::size_t to = flow.edges[index].to;
    if (joined.find_set(from) == joined.find_set(to))
      continue;
    joined.union_set(from, to);
    edges_at[from].push_back(index);
    edges_at[to].push_back(index);
  }
  return edges_at;
}

std::vector<tree_node> grow_forest(const graph &flow) {
  const auto edges_at = forest_edges_at_actors(flow);
  std::vector<tree_node> forest(flow.actors.size());
  for (actor_index root = 0; root < forest.size(); ++root) {
    if (forest[root].depth > 0)
      continue;
    forest[root].root = root;
    for (std::vector<actor_index> open = {root}; !open.empty();) {
      const actor_index parent = open.back();
      open.pop_back();
      for (const edge_index index : edges_at[parent]) {
        if (parent != root && index == forest[parent].to_parent)
          continue;
        const edge &link = flow.edges[index];
        const actor_index child = other_end(link, parent);
        const std::uint64_t made = sum_of(link.production);
        const std::uint64_t taken = sum_of(link.consumption);
        const fraction rounds = child == link.to ? scaled(forest[parent].rounds, made, taken)
                                                 : scaled(forest[parent].rounds, taken, made);
        if (!rounds.fits())
          refuse_overflow(flow, rounds.above > max_count ? child : root);
        forest[child] = {root, forest[parent].depth + 1, index, rounds};
        open.push_back(child);
      }
    }
  }
  return forest;
}

std::vector<edge_index> path_between(const graph &flow, const std::vector<tree_node> &forest,
                                     actor_index a, actor_index b) {
  std::vector<edge_index> path;
  while (a != b) {
    actor_index &deeper = forest[a].depth > forest[b].depth ? a : b;
    path.push_back(forest[deeper].to_parent);
    deeper = other_end(flow.edges[path.back()], deeper);
  }
  std::ranges::sort(path);
  return path;
}

void check_balance(const graph &flow, const std::vector<tree_node> &forest, const edge &link) {
  const std::uint64_t made = sum_of(link.production);
  const std::uint64_t taken = sum_of(link.consumption);
  const fraction from = forest[link.from].rounds;
  const fraction to = forest[link.to].rounds;
  if (scaled(from, made, taken) == to)
    return;
  std::string cause = fmt::format("inconsistent rates: {} produces {} and {} consumes {}",
                                  excerpt(flow.actors[link.from].name), made,
                                  excerpt(flow.actors[link.to].name), taken);
  if (link.production.size() > 1 || link.consumption.size() > 1)
    cause += " over their phases";
  if (link.is_self_loop()) {
    cause += ", but an edge from an actor to itself needs the ratio 1:1";
  } else {
    const fraction needed = scaled(to, from.below, from.above);
    cause +=
        fmt::format(", but the path along {} needs the ratio {}:{}",
                    list_names(flow.edges, path_between(flow, forest, link.from, link.to), ", "),
                    needed.above, needed.below);
  }
  throw input_error(flow.source, "edge " + excerpt(link.name), cause);
}

std::vector<std::uint64_t> clear_denominators(const graph &flow,
                                              const std::vector<tree_node> &forest) {
  std::vector<wide> rounds_of_root(forest.size(), 1);
  for (const tree_node &node : forest) {
    wide &rounds = rounds_of_root[node.root];
    rounds *= node.rounds.below / common_factor(rounds, node.rounds.below);
    if (rounds > max_count)
      refuse_overflow(flow, node.root);
  }
  std::vector<std::uint64_t> repetitions;
  wide total = 0;
  for (actor_index who = 0; who < forest.size(); ++who) {
    const tree_node &node = forest[who];
    const wide rounds = rounds_of_root[node.root] / node.rounds.below * node.rounds.above;
    const wide firings = rounds > max_count ? rounds : rounds * flow.actors[who].phases;
    total += firings;
    if (total > max_count)
      refuse_overflow(flow, who);
    repetitions.push_back(static_cast<std::uint64_t>(firings));
  }
  return repetitions;
}

wide tokens_of(const edge &link, const std::vector<std::uint64_t> &repetitions) {
  return wide{repetitions[link.from] / link.production.size()} * sum_of(link.production);
}

} // namespace

std::vector<std::uint64_t> repetitions_of(const graph &flow) {
  const std::vector<tree_node> forest = grow_forest(flow);
  for (const edge &link : flow.edges)
    check_balance(flow, forest, link);
  std::vector<std::uint64_t> repetitions = clear_denominators(flow, forest);
  for (const edge &link : flow.edges)
    if (tokens_of(link, repetitions) + link.delay > max_count)
      throw input_error(
          flow.source, "edge " + excerpt(link.name),
          fmt::format("the tokens of an iteration overflow: there are more than {}", max_count));
  return repetitions;
}

std::uint64_t tokens_per_iteration(const edge &link,
                                   const std::vector<std::uint64_t> &repetitions) {
  return static_cast<std::uint64_t>(tokens_of(link, repetitions));
}

} // namespace earth::dataflow
