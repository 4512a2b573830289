// A nest starts tiled. Now and then one visit is a *probe*, which the original loops run. If they
// were faster the nest rests, four times as long each time, and then tries its tiles again.
//
// The original loops are in the user's function, and nothing tells the runtime when they end. So a
// probe is timed up to the next visit, less the shortest pause that has been seen between visits.
// Where pauses vary that favours the tiles, but then the nest is the smaller part of the program.
#include "tile_policy.h"

#include "saturating.h"

#include <utility>

namespace earth::runtime {
namespace {

// The first run also starts the EUs and touches pages, so the mean leaves it out.
constexpr uint64_t fewest_runs = 4;
// Trying the tiles again is then at most a ninth of the visits.
constexpr uint32_t first_rest = 32;
constexpr uint8_t longest_streak = 5;

void lengthen(uint8_t &streak) { streak = std::min<uint8_t>(streak + 1, longest_streak); }

// A probe costs as much as the runs before it at first, and an eighth of that after each win.
uint64_t runs_before_probe(const tile_history &history, const tile_visit &current) {
  if (history.losses > 0)
    return fewest_runs;
  return std::max(fewest_runs, current.best_speedup) << 3 * history.wins;
}

void end_probe(tile_history &history, uint64_t elapsed) {
  if (excess(elapsed, history.least_pause) < history.time) {
    history.rest = first_rest << 2 * history.losses;
    history.wins = 0;
    lengthen(history.losses);
  } else {
    history.losses = 0;
    lengthen(history.wins);
  }
}

} // namespace

bool choose_tiles(tile_history &history, const tile_visit &current) {
  if (history.visitor != current.visitor) {
    history = {};
    history.visitor = current.visitor;
    history.least_pause = UINT64_MAX;
  }
  const uint64_t mark = std::exchange(history.mark, 0);
  if (std::exchange(history.is_probing, 0) != 0)
    end_probe(history, excess(current.started, mark));
  else if (mark != 0)
    history.least_pause = std::min(history.least_pause, excess(current.started, mark));

  if (history.rest > 0) {
    if (current.tiles / 2 > history.tiles) // Nothing is known of so large a visit.
      return true;
    --history.rest;
    return false;
  }
  if (history.runs < runs_before_probe(history, current) || current.tiles != history.tiles)
    return true;
  history.runs = 0;
  history.is_probing = 1;
  history.mark = current.started;
  return false;
}

void record_tiles(tile_history &history, const tile_visit &current, uint64_t ended) {
  if (history.rest > 0)
    return;
  const uint64_t time = excess(ended, current.started);
  const bool is_alike = history.tiles == current.tiles && history.runs > 1;
  history.time = is_alike ? history.time / 2 + time / 2 : time;
  history.tiles = static_cast<uint32_t>(current.tiles);
  history.runs += history.runs < UINT32_MAX ? 1 : 0;
  history.mark = ended;
}

} // namespace earth::runtime
