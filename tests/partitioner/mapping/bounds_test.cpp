#include "schedule/mapping/bounds.h"

namespace earth::mapping {
namespace {

double bound_of(const problem &given) { return bounds(task_graph(given)).makespan; }

TEST(bound, has_a_join_pay_a_transfer_or_wait_for_both) {
  EXPECT_EQ(bound_of({{{5}, {5}, {1}}, {{0, 2, 3}, {1, 2, 3}}, {4, 0}}), 9);
  EXPECT_EQ(bound_of({{{5}, {5}, {1}}, {{0, 2, 30}, {1, 2, 30}}, {4, 0}}), 11);
}

TEST(bound, shares_work_by_speed) {
  EXPECT_EQ(bound_of({std::vector<task>(10, {4, 1}), {}, {1, 1}}), 8);
}

TEST(bound, counts_the_bus_that_a_gpu_would_need) {
  problem fork{std::vector<task>(11, {10, 0}), {}, {1, 4}};
  fork.tasks[0] = {0};
  for (task_index leaf = 1; leaf <= 10; ++leaf)
    fork.dependences.push_back({0, leaf, 0, 10});
  EXPECT_EQ(bound_of(fork), 50);
}

TEST(bound, counts_the_idle_time_before_a_fork) {
  EXPECT_EQ(bound_of({{{10}, {1}, {1}, {1}, {1}}, {{0, 1}, {0, 2}, {0, 3}, {0, 4}}, {2, 0}}), 12);
}

TEST(bound, rounds_up_only_where_costs_are_whole) {
  EXPECT_EQ(bound_of({std::vector<task>(3, {10}), {}, {2, 0}}), 20);
  EXPECT_EQ(bound_of({std::vector<task>(3, {0.5}), {}, {2, 0}}), 0.75);
}

} // namespace
} // namespace earth::mapping
