// An actor fires in one step as often as its inputs allow, so a step's time does not depend on the
// counts. Where a tight cycle forces many small steps, a sufficient condition may end the game
// (Marchetti and Munier-Kordon, "A sufficient condition for the liveness of weighted event
// graphs").
#include "dataflow/graph/token_game.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

namespace earth::dataflow {
namespace {

// For each channel: the steps before the sufficient condition is tried, and the most it may take.
constexpr std::int64_t short_game = 64;

} // namespace

token_game::running_total::running_total(const std::vector<std::uint64_t> &rates)
    : before_phase_(rates.size() + 1) {
  std::partial_sum(rates.begin(), rates.end(), before_phase_.begin() + 1);
}

std::uint64_t token_game::running_total::after(std::uint64_t firings) const {
  const std::size_t phases = before_phase_.size() - 1;
  return firings / phases * per_round() + before_phase_[firings % phases];
}

std::uint64_t token_game::running_total::firings_within(std::uint64_t tokens) const {
  const auto too_far = std::ranges::upper_bound(before_phase_, tokens % per_round());
  return tokens / per_round() * (before_phase_.size() - 1) + (too_far - before_phase_.begin() - 1);
}

token_game::token_game(const graph &flow, const part &piece, std::int64_t &effort)
    : effort_(effort) {
  effort_ = std::max<std::int64_t>(effort_, 0);
  for (const std::uint64_t goal : piece.firings) {
    players_.push_back({goal});
    wake(players_.size() - 1);
  }
  for (const edge_index index : piece.edges) {
    const edge &link = flow.edges[index];
    add_channel({piece.place_of(link.from), piece.place_of(link.to), running_total(link.production),
                 running_total(link.consumption), link.delay, piece.tokens_on(link)});
  }
}

void token_game::add_channel(channel added) {
  players_[added.to].inputs.push_back(channels_.size());
  players_[added.from].successors.push_back(added.to);
  channels_.push_back(std::move(added));
  effort_ += 2 * short_game;
}

void token_game::add_reverse_channel(std::size_t forward, std::uint64_t free_places) {
  const channel &link = channels_[forward];
  add_channel({link.to, link.from, link.consumed, link.produced, free_places, link.per_iteration});
}

void token_game::wake(std::uint32_t who) {
  if (!std::exchange(players_[who].is_awake, true))
    awake_.push_back(who);
}

std::uint64_t token_game::supply_of(const channel &link) const {
  return link.initial + link.produced.after(players_[link.from].fired);
}

void token_game::fire_all_it_can(player &who) {
  std::uint64_t reach = who.goal;
  for (const std::size_t index : who.inputs) {
    const channel &link = channels_[index];
    if (const std::uint64_t supply = supply_of(link); supply < link.per_iteration)
      reach = std::min(reach, link.consumed.firings_within(supply));
    --effort_;
    if (reach == who.fired)
      return;
  }
  who.fired = reach;
  effort_ -= std::ssize(who.successors);
  for (const std::uint32_t next : who.successors)
    wake(next);
}

token_game::outcome token_game::play_until(std::int64_t effort_left) {
  for (; !awake_.empty(); awake_.pop_front()) {
    if (effort_ <= effort_left)
      return outcome::out_of_effort;
    player &who = players_[awake_.front()];
    who.is_awake = false;
    fire_all_it_can(who);
  }
  for (; first_unfinished_ < players_.size(); ++first_unfinished_)
    if (players_[first_unfinished_].fired < players_[first_unfinished_].goal)
      return outcome::stuck;
  return outcome::finishes;
}

// Let actors fire whole rounds only, which can but harm them, and measure a channel's tokens in
// iterations. No firing then changes the sum round a cycle. So if that sum is above what the
// channels hold when each just starves its consumer, the cycle never stops. Bellman and Ford's
// algorithm looks for a cycle where it is not, in fixed point that is rounded towards finding one.
bool token_game::has_tokens_to_spare_on_every_cycle() {
  using fixed_point = __int128_t;
  constexpr fixed_point one = fixed_point{1} << 63;
  std::vector<fixed_point> spare;
  for (const channel &link : channels_) {
    const std::uint64_t need = link.consumed.per_round();
    const std::uint64_t unit = std::gcd(link.produced.per_round(), need);
    const fixed_point tokens = fixed_point{link.initial - link.initial % unit} - (need - unit);
    spare.push_back(std::min(tokens * one / link.per_iteration, one << 32) - 2);
  }
  std::vector<fixed_point> distance(players_.size());
  for (std::int64_t pass = 0; pass < short_game; ++pass) {
    bool has_changed = false;
    for (std::size_t index = 0; index < channels_.size(); ++index) {
      const channel &link = channels_[index];
      if (distance[link.from] + spare[index] < distance[link.to]) {
        distance[link.to] = distance[link.from] + spare[index];
        has_changed = true;
      }
    }
    effort_ -= std::ssize(channels_);
    if (!has_changed)
      return true;
  }
  return false;
}

token_game::outcome token_game::play() {
  const outcome early =
      play_until(std::max<std::int64_t>(effort_ - short_game * std::ssize(channels_), 0));
  if (early != outcome::out_of_effort)
    return early;
  return has_tokens_to_spare_on_every_cycle() ? outcome::finishes : play_until(0);
}

std::uint64_t token_game::shortfall(std::size_t index) const {
  const channel &link = channels_[index];
  const std::uint64_t demand = link.consumed.after(players_[link.to].fired + 1);
  return demand - std::min(demand, supply_of(link));
}

// A producer that has reached its goal starves nobody, so the walk meets only stuck players.
std::vector<std::size_t> token_game::starved_cycle() {
  std::vector<std::size_t> walk;
  std::unordered_map<std::uint32_t, std::size_t> step_at;
  std::uint32_t who = first_unfinished_;
  while (step_at.emplace(who, walk.size()).second) {
    const std::vector<std::size_t> &inputs = players_[who].inputs;
    const auto starved =
        std::ranges::find_if(inputs, [&](std::size_t index) { return shortfall(index) > 0; });
    // A step of the walk also allocates, which takes as long as several looks at a channel.
    effort_ -= starved - inputs.begin() + 8;
    walk.push_back(*starved);
    who = channels_[*starved].from;
  }
  std::ranges::reverse(walk);
  walk.resize(walk.size() - step_at[who]);
  return walk;
}

void token_game::add_tokens(std::size_t index, std::uint64_t count) {
  channels_[index].initial += count;
  wake(channels_[index].to);
}

} // namespace earth::dataflow
