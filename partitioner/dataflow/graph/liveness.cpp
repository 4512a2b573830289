// Whether an iteration can finish.
//  1. An edge from an actor to itself is followed through one firing in each phase.
//  2. Only cycles deadlock, so each strongly connected component is taken alone, with its own
//     smaller iteration. An edge that starts with all the tokens for that iteration is dropped, and
//     the component is split again (Bhattacharyya, Murthy and Lee, "Software Synthesis from
//     Dataflow Graphs").
//  3. Two actors with one phase each have a closed form. Otherwise the token game decides.
// Each split at least halves the counts, so steps 1 and 2 take near-linear time.
#include "dataflow/graph/analysis.h"
#include "dataflow/graph/name_list.h"
#include "dataflow/graph/token_game.h"

#include <algorithm>
#include <fmt/core.h>

namespace earth::dataflow {
namespace {

[[noreturn]] void refuse_deadlock(const graph &flow, std::vector<edge_index> cycle) {
  std::ranges::rotate(cycle, std::ranges::min_element(cycle));
  std::vector<actor_index> actors = {flow.edges[cycle.front()].from};
  for (const edge_index index : cycle)
    actors.push_back(flow.edges[index].to);
  throw input_error(flow.source, "cycle " + list_names(flow.actors, actors, " -> "),
                    fmt::format("deadlock: too few initial tokens on the edge{} {}",
                                cycle.size() == 1 ? "" : "s", list_names(flow.edges, cycle, ", ")));
}

bool starves_itself(const edge &loop) {
  std::uint64_t tokens = loop.delay;
  for (std::size_t phase = 0; phase < loop.production.size(); ++phase) {
    if (tokens < loop.consumption[phase])
      return true;
    tokens = tokens - loop.consumption[phase] + loop.production[phase];
  }
  return false;
}

bool is_synchronous_pair(const graph &flow, const part &piece) {
  return piece.actors.size() == 2 && flow.actors[piece.actors[0]].phases == 1 &&
         flow.actors[piece.actors[1]].phases == 1;
}

// Counted in units of the common factor of its rates, every edge has the pair's two repetition
// counts p and q as its rates. A cycle is then live if and only if it holds p + q - 1 units.
void check_pair(const graph &flow, const part &piece) {
  std::uint64_t fewest[] = {max_count, max_count};
  std::vector<edge_index> cycle(2);
  for (const edge_index index : piece.edges) {
    const edge &link = flow.edges[index];
    const std::uint64_t units = link.delay / std::gcd(link.production[0], link.consumption[0]);
    if (const std::uint32_t side = piece.place_of(link.from); units < fewest[side]) {
      fewest[side] = units;
      cycle[side] = index;
    }
  }
  if (fewest[0] + fewest[1] < piece.firings[0] + piece.firings[1] - 1)
    refuse_deadlock(flow, cycle);
}

void check_by_playing(const graph &flow, const part &piece, std::int64_t &effort) {
  token_game game(flow, piece, effort);
  const token_game::outcome result = game.play();
  if (result == token_game::outcome::out_of_effort)
    throw input_error(flow.source, "actors " + list_names(flow.actors, piece.actors, ", "),
                      "cannot tell within the limit of effort whether their cycles have enough "
                      "initial tokens: add some, or lower the repetition counts");
  if (result == token_game::outcome::finishes)
    return;
  std::vector<edge_index> cycle;
  for (const std::size_t channel : game.starved_cycle())
    cycle.push_back(piece.edges[channel]);
  refuse_deadlock(flow, cycle);
}

} // namespace

void check_liveness(const graph &flow, const std::vector<std::uint64_t> &repetitions,
                    std::int64_t effort) {
  for (edge_index index = 0; index < flow.edges.size(); ++index)
    if (flow.edges[index].is_self_loop() && starves_itself(flow.edges[index]))
      refuse_deadlock(flow, {index});
  for (std::vector<std::vector<edge_index>> open = {edges_between_actors(flow)}; !open.empty();) {
    std::vector<part> parts = strong_parts(flow, repetitions, open.back());
    open.pop_back();
    for (part &piece : parts) {
      const auto never_starves = [&](edge_index index) {
        return flow.edges[index].delay >= piece.tokens_on(flow.edges[index]);
      };
      if (std::erase_if(piece.edges, never_starves) > 0)
        open.push_back(std::move(piece.edges));
      else if (is_synchronous_pair(flow, piece))
        check_pair(flow, piece);
      else
        check_by_playing(flow, piece, effort);
    }
  }
}

} // namespace earth::dataflow
