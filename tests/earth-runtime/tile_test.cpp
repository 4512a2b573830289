#include "plans.h"

#include <array>

namespace earth::test {
namespace {

// Each tile of a grid waits for the one above it and the one on its left.
class wavefront {
public:
  wavefront(int64_t rows, int64_t columns, std::function<void(int64_t, int64_t)> body)
      : rows_(rows), columns_(columns), body_(std::move(body)) {}

  bool run(const std::vector<earth_extent> &extents = {}) {
    return earth_tiles_open(&plan_, nullptr, nullptr) != 0 &&
           earth_tiles_run(&plan_, nullptr, this, extents.data(), extents.size()) != 0;
  }

  wavefront &gaining(earth_tile_gain when) {
    plan_.gain_alone = when;
    plan_.cycles = 10'000'000;
    return *this;
  }

private:
  static void run_tile(void *frame, const int64_t *tile) {
    static_cast<wavefront *>(frame)->body_(tile[0], tile[1]);
  }

  static void list_tiles(void *frame, earth_tile_list *list) {
    const auto &self = *static_cast<wavefront *>(frame);
    for (int64_t row = 0; row < self.rows_; ++row)
      for (int64_t column = 0; column < self.columns_; ++column)
        earth_name_tile(list, std::array{row, column}.data());
  }

  static void list_successors(void *frame, const int64_t *tile, earth_tile_list *list) {
    const auto &self = *static_cast<wavefront *>(frame);
    for (int twice = 0; twice < 2 && tile[1] + 1 < self.columns_; ++twice)
      earth_name_tile(list, std::array{tile[0], tile[1] + 1}.data());
    if (tile[0] + 1 < self.rows_)
      earth_name_tile(list, std::array{tile[0] + 1, tile[1]}.data());
  }

  int64_t rows_;
  int64_t columns_;
  std::function<void(int64_t, int64_t)> body_;
  earth_site site_{};
  uint64_t history_[EARTH_TILE_HISTORY_WORDS] = {};
  earth_tile_plan plan_{{EARTH_ABI_VERSION, EARTH_PLAN_TILED, &site_, "wavefront"},
                        run_tile,
                        list_tiles,
                        list_successors,
                        2,
                        1,
                        EARTH_TILES_GAIN_ALWAYS,
                        history_};
};

using tiles = threaded_test;

bool runs_with(const std::vector<earth_extent> &extents) {
  return wavefront(4, 4, [](int64_t, int64_t) {}).run(extents);
}

TEST_F(tiles, each_runs_once_and_sees_what_its_predecessors_wrote) {
  constexpr int side = 20;
  uint64_t paths[side + 1][side + 1] = {{0, 1}};
  ASSERT_TRUE(wavefront(side, side, [&](int64_t row, int64_t column) {
                paths[row + 1][column + 1] += paths[row][column + 1] + paths[row + 1][column];
              }).run());
  EXPECT_EQ(paths[side][side], 35345263800U); // 38 choose 19.
  EXPECT_EQ(since_start().threads, side * side);
}

// A barrier would keep the second of these from starting until the first had ended.
TEST_F(tiles, no_wavefront_waits_for_another) {
  meeting_of_eus both;
  EXPECT_TRUE(wavefront(5, 5, [&](int64_t row, int64_t column) {
                if ((row == 1 && column == 0) || (row == 0 && column == 4))
                  both.attend();
              }).run());
}

TEST_F(tiles, errno_is_set_only_if_a_tile_sets_it) {
  for (const int64_t failing : {3, 99}) {
    errno = EINTR;
    wavefront(5, 5, [&](int64_t row, int64_t) { errno = row == failing ? EDOM : errno; }).run();
    EXPECT_EQ(errno, failing == 3 ? EDOM : EINTR);
  }
}

TEST_F(tiles, a_few_or_a_chain_are_left_to_the_sequential_code) {
  const auto nothing = [](int64_t, int64_t) {};
  EXPECT_EQ(wavefront(2, 2, nothing).run(), is_stressed());
  EXPECT_EQ(wavefront(1, 50, nothing).run(), is_stressed());
  EXPECT_TRUE(wavefront(1, 50, nothing).gaining(EARTH_TILES_GAIN_ASSUMED).run());
  EXPECT_FALSE(wavefront(0, 0, nothing).run());
  EXPECT_TRUE(wavefront(4, 4, nothing).run());
}

TEST_F(tiles, one_eu_runs_only_those_that_gain_alone) {
  const auto nothing = [](int64_t, int64_t) {};
  EXPECT_TRUE(wavefront(9, 2, nothing).run());
  EXPECT_EQ(wavefront(9, 3, nothing).gaining(EARTH_TILES_GAIN_NEVER).run(),
            is_stressed() || earth_eu_count() > 1);
  EXPECT_EQ(wavefront(9, 2, nothing).gaining(EARTH_TILES_GAIN_NEVER).run(), is_stressed());
}

TEST_F(tiles, some_gain_alone_only_if_their_arrays_outgrow_the_cache) {
  const auto runs_over = [](int64_t bytes) {
    return wavefront(9, 3, [](int64_t, int64_t) {})
        .gaining(EARTH_TILES_GAIN_IF_LARGE)
        .run({earth_extent{"", 0, bytes, 0, 0, 1}});
  };
  EXPECT_EQ(runs_over(1 << 20), is_stressed() || earth_eu_count() > 1);
  EXPECT_TRUE(runs_over(1 << 30));
}

TEST_F(tiles, only_what_is_written_must_be_apart) {
  const char memory[64] = {};
  const auto bytes = [&](int64_t begin, int64_t end, bool is_written) {
    return earth_extent{memory, begin, end, 0, 0, is_written ? 1U : 0U};
  };
  EXPECT_TRUE(runs_with({bytes(0, 8, true), bytes(8, 40, false), bytes(16, 64, false)}));
  EXPECT_FALSE(runs_with({bytes(0, 9, true), bytes(8, 40, false)}));
  EXPECT_FALSE(runs_with({bytes(32, 33, true), bytes(0, 64, false), bytes(8, 16, false)}));
  EXPECT_TRUE(runs_with({bytes(8, 8, true), bytes(0, 64, false)}));
}

TEST_F(tiles, the_rows_of_a_table_must_be_apart_too) {
  const char memory[64] = {};
  const char *const rows[] = {memory + 32, memory, memory + 16};
  const auto table = [&](int64_t length) {
    return earth_extent{reinterpret_cast<const char *>(rows), 0, length, 3, sizeof *rows, 1};
  };
  EXPECT_TRUE(runs_with({table(16)}));
  EXPECT_FALSE(runs_with({table(17)}));
}

} // namespace
} // namespace earth::test
