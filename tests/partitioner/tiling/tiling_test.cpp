#include "nests.h"

#include "tiling/cycle_check.h"
#include "tiling/skewing.h"
#include "tiling/tile_graph.h"

namespace earth::tiling {
namespace {

using testing::HasSubstr;

const std::string square = "0 <= i < N and 0 <= j < N";

class tilings : public nest_test {
protected:
  static tiled_nest tile(const nest &code) {
    return choose_tiling(code, find_dependences(code).all, {.fixed_size = 8});
  }

  static bool has_violations(const nest &code, long outer, long inner) {
    const tiling plain{{cut_along(code.loop(0), outer), cut_along(code.loop(1), inner)}};
    return !find_violations(restrict_to_lines(
                                tile_dependences(find_dependences(code).all, plain.tile_of(code))))
                .is_empty();
  }

  // The first two examples of Mullapudi and Bondhugula.
  nest broadcast() const {
    return make_nest({{"S1[i, j]", square, {0, 0, 0}, "A[j]", {"A[j]", "B[i]"}},
                      {"S2[i, j]", square + " and i = j", {0, 0, 1}, "B[i + 1]", {"A[j]"}}});
  }
  nest around_diagonal() const {
    return make_nest({{"S1[i, j]", square + " and j > i", {0, 0, 0}, "A[j]", {"A[j]", "A[i]"}},
                      {"S2[i, j]", square + " and j < i", {0, 0, 1}, "A[j]", {"A[j]", "A[i]"}}});
  }
};

TEST_F(tilings, a_nest_that_the_classic_condition_rejects_is_tiled) {
  const nest code = broadcast();
  const isl::union_map order = find_dependences(code).all;
  ASSERT_FALSE(falling_pairs(order, as_function(code.loop(1))).is_empty());
  ASSERT_EQ(find_band(code, order).hyperplanes.size(), 1U);
  EXPECT_EQ(tile(code).describe(), "8 x 8 along (L1, L2)");
}

TEST_F(tilings, a_nest_whose_tiles_have_cycles_is_split) {
  const nest code = around_diagonal();
  ASSERT_TRUE(has_violations(code, 8, 8));
  EXPECT_EQ(tile(code).describe(), "8 x 8 along (L1, L2), with its index set split");
}

TEST_F(tilings, sizes_decide_validity) {
  EXPECT_FALSE(has_violations(broadcast(), 4, 8));
  EXPECT_TRUE(has_violations(broadcast(), 8, 4));
}

// Columns 0 to 3 need 8 to 11, and 12 to 15 need 4 to 7.
TEST_F(tilings, a_size_is_halved_until_it_is_valid) {
  const nest code = make_nest(
      {{"S1[i, j]", "0 <= i < N and 0 <= j < 4", {0, 0, 0}, "A[i + 1, j]", {"A[i, j + 8]"}},
       {"S2[i, j]", "0 <= i < N and 12 <= j < 16", {0, 0, 1}, "A[i + 1, j]", {"A[i, j - 8]"}},
       {"S3[i, j]", "0 <= i < N and 4 <= j < 12", {0, 0, 2}, "A[i + 1, j]", {"A[i, j]"}}});
  tiling tiles{{{cut_along(code.loop(0), 8).coordinate}}}; // No hyperplane, and so no split.
  add_level(tiles, code, find_dependences(code).all, code.loop(1), 8, 1);
  ASSERT_EQ(tiles.levels.size(), 2U);
  EXPECT_EQ(tiles.levels.back().size, 4);
}

TEST_F(tilings, a_stencil_over_time_is_skewed) {
  const nest code =
      make_nest({{"S[i, j]", square, {0, 0, 0}, "A[j]", {"A[j - 1]", "A[j]", "A[j + 1]"}}});
  EXPECT_EQ(tile(code).describe(), "8 x 8 along (L1, L1 + L2)");
}

TEST_F(tilings, tiles_that_wait_for_each_other_are_merged) {
  const nest code = make_nest({{"S[i, j, k]",
                                "0 <= i < N and 0 <= j < i and 0 <= k <= j",
                                {0, 0, 0, 0},
                                "A[N - i, N - i + j + 1]",
                                {"A[N - i, N - i + k]", "A[N - i + k + 1, N - i + j + 1]"},
                                1}});
  EXPECT_THAT(tile(code).describe(), HasSubstr("8 x 8 along (-L1, -L1 + L2), merged along"));
}

// The paper's last example.
TEST_F(tilings, only_a_reduction_that_commutes_is_reversed) {
  statement_text sums{"S[i, j]", "0 <= j <= i < N", {0, 0, 0}, "A[i]", {"A[i - j]"}, 1};
  EXPECT_THAT(tile(make_nest({sums})).describe(), HasSubstr("with a reduction reversed"));
  sums.update = 0;
  sums.reads.emplace_back("A[i]");
  const tiled_nest ordered = tile(make_nest({sums}));
  EXPECT_FALSE(ordered.is_useful());
  EXPECT_THAT(ordered.describe_cycle(), HasSubstr("would wait for each other"));
}

TEST_F(tilings, an_independent_outer_loop_needs_tiles_only_to_reuse_a_matrix) {
  const auto may_gain = [&](const std::string &operand) {
    const nest code = make_nest({{"S[i, j, k]",
                                  square + " and 0 <= k < N",
                                  {0, 0, 0, 0},
                                  "C[i, j]",
                                  {"C[i, j]", "A[i, k]", operand}}});
    return may_gain_from_tiles(code, find_dependences(code));
  };
  EXPECT_TRUE(may_gain("B[k, j]"));
  EXPECT_FALSE(may_gain("B[i, j]"));
}

TEST_F(tilings, a_larger_cache_gives_larger_tiles_with_long_rows) {
  const nest code = make_nest({{"S[i, j]", square, {0, 0, 0}, "A[i + 1, j + 1]", {"A[i, j]"}}});
  const auto sizes = [&](long bytes) {
    return choose_sizes(code, find_dependences(code).all, {code.loop(0), code.loop(1)}, {bytes});
  };
  EXPECT_THAT(sizes(32 << 10), testing::ElementsAre(16, 512));
  EXPECT_THAT(sizes(128 << 10), testing::ElementsAre(32, 1024));
}

TEST_F(tilings, a_small_instance_has_the_edges_of_a_wavefront) {
  const tiled_nest tiled =
      tile(make_nest({{"S[i, j]", square, {0, 0, 0}, "A[i, j]", {"A[i - 1, j]", "A[i, j - 1]"}}}));
  const plan_request graph = tile_graph(tiled).small_instance();
  EXPECT_EQ(graph.nodes.size(), 16U);
  EXPECT_EQ(graph.edges.size(), 24U);
}

TEST(isl_sessions, the_cap_ends_the_work) {
  const isl_session session(100);
  EXPECT_FALSE(session.has_reached_cap());
  const auto work = [&] { return isl::set(session.context(), "{ [i, j] : 0 <= i < 7j < 99 }"); };
  EXPECT_THROW(work().lexmin().complement(), isl::exception);
  EXPECT_TRUE(session.has_reached_cap());
}

} // namespace
} // namespace earth::tiling
