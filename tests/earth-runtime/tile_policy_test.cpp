#include "tile_policy.h"

#include <gtest/gtest.h>

namespace earth::runtime {
namespace {

// A program that visits one nest over and over, on a clock of its own.
struct program {
  uint64_t tiled_time;
  uint64_t original_time;
  uint64_t pause = 0;
  uint64_t tiles = 40;
  uint64_t visitor = 1;
  uint64_t clock = 1;
  tile_history history{};

  int tiled_among(int visits) {
    int tiled = 0;
    for (; visits > 0; --visits, clock += pause) {
      const tile_visit current{visitor, tiles, clock, 2};
      const bool has_tiles = choose_tiles(history, current);
      clock += has_tiles ? tiled_time : original_time;
      if (has_tiles)
        record_tiles(history, current, clock);
      tiled += has_tiles ? 1 : 0;
    }
    return tiled;
  }
};

TEST(tile_policy, tiles_that_win_are_rarely_probed) {
  program winning{600, 1000};
  EXPECT_EQ(winning.tiled_among(4), 4);
  EXPECT_GE(winning.tiled_among(1000), 996);
}

TEST(tile_policy, tiles_that_lose_are_rarely_tried) {
  EXPECT_LE((program{1200, 1000}.tiled_among(1000)), 16);
}

TEST(tile_policy, work_between_visits_is_not_taken_for_the_nests) {
  EXPECT_LE((program{1200, 1000, 50'000}.tiled_among(1000)), 16);
  EXPECT_GE((program{600, 1000, 50'000}.tiled_among(1000)), 996);
}

TEST(tile_policy, tiles_come_back_when_they_win_again) {
  program changing{1200, 1000};
  changing.tiled_among(10);
  changing.tiled_time = 600;
  EXPECT_GE(changing.tiled_among(1000), 960);
}

TEST(tile_policy, a_much_larger_visit_does_not_rest) {
  program growing{1200, 1000};
  growing.tiled_among(10);
  growing.tiles *= 3;
  EXPECT_EQ(growing.tiled_among(5), 5);
}

TEST(tile_policy, another_os_thread_does_not_end_a_probe) {
  program shared{600, 1};
  EXPECT_EQ(shared.tiled_among(5), 4);
  shared.visitor = 2;
  EXPECT_EQ(shared.tiled_among(4), 4);
}

} // namespace
} // namespace earth::runtime
