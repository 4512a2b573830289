// Small capacities under which an iteration can finish. The least sum is NP-hard to find.
//  1. Full and empty edges can block one another only within a biconnected component, so each is
//     taken alone, with its own smaller iteration.
//  2. Every edge starts with a capacity that any schedule needs. For constant rates that is
//     p + c - gcd(p, c) + delay mod gcd(p, c), and it is enough for an edge that is a component by
//     itself (Bhattacharyya, Murthy and Lee, "Software Synthesis from Dataflow Graphs").
//  3. Whenever the token game is stuck, the full edge of the blocked cycle that lacks least room
//     gets that room (after Parks, "Bounded Scheduling of Process Networks").
// If the effort runs out, the component's edges get room for all the tokens of its iteration.
#include "dataflow/graph/analysis.h"
#include "dataflow/graph/token_game.h"

#include <algorithm>
#include <stdexcept>

namespace earth::dataflow {
namespace {

std::uint64_t peak_of_self_loop(const edge &loop) {
  std::uint64_t tokens = loop.delay;
  std::uint64_t peak = tokens;
  for (std::size_t phase = 0; phase < loop.production.size(); ++phase) {
    tokens = tokens - loop.consumption[phase] + loop.production[phase];
    peak = std::max(peak, tokens);
  }
  return peak;
}

bool has_constant_rates(const edge &link) {
  return std::ranges::min(link.production) == std::ranges::max(link.production) &&
         std::ranges::min(link.consumption) == std::ranges::max(link.consumption);
}

std::uint64_t least_capacity(const edge &link) {
  const std::uint64_t made = std::ranges::max(link.production);
  const std::uint64_t taken = std::ranges::max(link.consumption);
  if (!has_constant_rates(link))
    return std::max({link.delay, made, taken});
  const std::uint64_t unit = std::gcd(made, taken);
  return std::max(link.delay, made + taken - unit + link.delay % unit);
}

// Reverse channels are numbered after the `edges` forward ones.
std::size_t cheapest_to_widen(token_game &game, std::size_t edges) {
  std::vector<std::size_t> full = game.starved_cycle();
  std::erase_if(full, [&](std::size_t channel) { return channel < edges; });
  if (full.empty())
    throw std::logic_error("buffer_sizes_of: the graph is not live");
  return std::ranges::min(full, {}, [&](std::size_t channel) { return game.shortfall(channel); });
}

void widen_until_it_finishes(const graph &flow, const part &piece, std::int64_t &effort,
                             std::vector<buffer_size> &sizes) {
  const std::size_t edges = piece.edges.size();
  token_game game(flow, piece, effort);
  for (std::size_t i = 0; i < edges; ++i)
    game.add_reverse_channel(i, sizes[piece.edges[i]].capacity - flow.edges[piece.edges[i]].delay);
  token_game::outcome result = game.play();
  for (; result == token_game::outcome::stuck; result = game.play()) {
    const std::size_t channel = cheapest_to_widen(game, edges);
    const std::uint64_t room = game.shortfall(channel);
    sizes[piece.edges[channel - edges]].capacity += room;
    game.add_tokens(channel, room);
  }
  if (result == token_game::outcome::out_of_effort)
    for (const edge_index index : piece.edges)
      sizes[index] = {flow.edges[index].delay + piece.tokens_on(flow.edges[index]), true};
}

} // namespace

std::vector<buffer_size> buffer_sizes_of(const graph &flow,
                                         const std::vector<std::uint64_t> &repetitions,
                                         std::int64_t effort) {
  std::vector<buffer_size> sizes;
  sizes.reserve(flow.edges.size());
  for (const edge &link : flow.edges)
    sizes.push_back({link.is_self_loop() ? peak_of_self_loop(link) : least_capacity(link)});
  for (const part &piece : biconnected_parts(flow, repetitions))
    if (piece.edges.size() > 1 || !has_constant_rates(flow.edges[piece.edges[0]]))
      widen_until_it_finishes(flow, piece, effort, sizes);
  return sizes;
}

} // namespace earth::dataflow
