// Fires the actors of a part, counting tokens only, until an iteration ends or none can fire. The
// order does not matter, as a firing never disables another actor. Private to the analysis.
#pragma once

#include "dataflow/graph/parts.h"

#include <deque>

namespace earth::dataflow {

class token_game {
public:
  enum class outcome : std::uint8_t { finishes, stuck, out_of_effort };

  // Channel i is the part's edge i. The game adds an allowance for its size to `effort`, and then
  // spends from it.
  token_game(const graph &flow, const part &piece, std::int64_t &effort);

  // Bounds an edge by a further channel that runs against it, whose tokens are the free places.
  void add_reverse_channel(std::size_t forward, std::uint64_t free_places);

  outcome play();

  // Once stuck: channels, in order, whose consumers each wait for the one before. It prefers the
  // part's own edges to reverse channels.
  std::vector<std::size_t> starved_cycle();
  // What the channel lacks for its consumer's next firing.
  [[nodiscard]] std::uint64_t shortfall(std::size_t index) const;
  // The game may then go on.
  void add_tokens(std::size_t index, std::uint64_t count);

private:
  // The tokens that one end of a channel moves, from the first firing on.
  class running_total {
  public:
    explicit running_total(const std::vector<std::uint64_t> &rates);
    [[nodiscard]] std::uint64_t per_round() const { return before_phase_.back(); }
    [[nodiscard]] std::uint64_t after(std::uint64_t firings) const;
    [[nodiscard]] std::uint64_t firings_within(std::uint64_t tokens) const;

  private:
    std::vector<std::uint64_t> before_phase_;
  };

  struct channel {
    std::uint32_t from;
    std::uint32_t to;
    running_total produced;
    running_total consumed;
    std::uint64_t initial;
    std::uint64_t per_iteration;
  };

  struct player {
    std::uint64_t goal = 0;
    std::uint64_t fired = 0;
    bool is_awake = false;
    std::vector<std::size_t> inputs = {};
    std::vector<std::uint32_t> successors = {};
  };

  void add_channel(channel added);
  void wake(std::uint32_t who);
  [[nodiscard]] std::uint64_t supply_of(const channel &link) const;
  void fire_all_it_can(player &who);
  outcome play_until(std::int64_t effort_left);
  bool has_tokens_to_spare_on_every_cycle();

  std::vector<player> players_;
  std::vector<channel> channels_;
  std::deque<std::uint32_t> awake_;
  // All players before it have reached their goals.
  std::uint32_t first_unfinished_ = 0;
  std::int64_t &effort_;
};

} // namespace earth::dataflow
