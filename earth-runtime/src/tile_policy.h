// Decides from a nest's past visits whether tiles beat the original loops. These are pure functions
// of the history; tiles.cpp applies them. Times are in nanoseconds.
#pragma once

#include <cstdint>

namespace earth::runtime {

// Lives in earth_tile_plan::history, and starts as zeros.
struct tile_history {
  uint64_t visitor;     // The OS thread whose visits these are.
  uint64_t time;        // A running mean over the latest runs of `tiles` tiles.
  uint64_t mark;        // When the last run ended, or the probe began. 0 after a rest.
  uint64_t least_pause; // From the end of a run to the next visit.
  uint32_t tiles;
  uint32_t runs; // Since the last probe.
  uint32_t rest; // Visits to leave to the original loops.
  // The lengths of the current streaks of probes.
  uint8_t wins;
  uint8_t losses;
  uint16_t is_probing;
};

struct tile_visit {
  uint64_t visitor;
  uint64_t tiles;
  uint64_t started;
  uint64_t best_speedup; // A guess at the most that tiles can gain.
};

// Whether to run the tiles. If they do run, the end must be recorded.
bool choose_tiles(tile_history &history, const tile_visit &current);
void record_tiles(tile_history &history, const tile_visit &current, uint64_t ended);

} // namespace earth::runtime
