#include "bodies.h"
#include "queens.h"

#include <gtest/gtest.h>

namespace earth::pipelines {
namespace {

// Sequence A000170 of the On-Line Encyclopedia of Integer Sequences, from n = 1.
constexpr uint64_t known[] = {1,   0,   0,    2,     10,    4,      40,      92,
                              352, 724, 2680, 14200, 73712, 365596, 2279184, 14772512};

TEST(queens, counts_are_right_up_to_16_with_at_least_the_papers_occupancy) {
  constexpr double in_paper[] = {0.9567, 0.9903, 0.9981, 0.9996};
  for (uint32_t n = 1; n <= 16; ++n) {
    const auto [solutions, run] = count_queens(n, first_rows(n, boards_to_share(2, 128)), 128, {});
    EXPECT_EQ(solutions, known[n - 1]) << n;
    EXPECT_EQ(run.total().firings, run.fewest_firings()) << n;
    if (n >= 13)
      EXPECT_GE(run.occupancy(), in_paper[n - 13]) << n;
  }
}

TEST(queens, every_body_and_instruction_set_makes_the_same_items) {
  for (uint32_t n = 1; n <= 10; ++n) {
    const queens_start start = first_rows(n, 1);
    const uint64_t items =
        count_queens(n, start, 7, {.uses_vector_bodies = false}).run.total().items;
    for_each_instruction_set([&](const std::string &set) {
      for (const uint32_t width : {3, 128, 1000}) {
        const auto [solutions, run] = count_queens(n, start, width, {});
        EXPECT_EQ(solutions, known[n - 1]) << n << " with " << set;
        EXPECT_EQ(run.total().items, items) << n << " with " << set;
      }
    });
  }
}

} // namespace
} // namespace earth::pipelines
