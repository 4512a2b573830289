#include "schedule/mapping/validity.h"

namespace earth::mapping {
namespace {

class validity : public testing::Test {
protected:
  void expect_violation(const std::string &text) const {
    EXPECT_THAT(find_violation(given, result).value_or("none"), testing::HasSubstr(text));
  }

  // The first task feeds one on another core and two on the GPU.
  problem given{{{2, std::nullopt, 1}, {3}, {9, 1}, {9, 1}},
                {{0, 1, 4, 50}, {0, 2, 50, 2}, {0, 3, 50, 2}},
                {2, 1}};
  schedule result{{{0, 0}, {1, 7}, {2, 5}, {2, 7}}, {{1, 3}, {2, 5}}, 10};
};

TEST_F(validity, accepts_a_tight_schedule) { expect_violation("none"); }

TEST_F(validity, wants_the_delay_between_cores) {
  given.dependences[0].between_cores = 4.5;
  expect_violation("dependence 0 arrives after");
}

TEST_F(validity, wants_the_latency_before_a_transfer) {
  result.transfers[0].start = 2;
  expect_violation("dependence 1 is sent before");
}

TEST_F(validity, wants_the_transfer_before_its_task) {
  result.tasks[2].start = 4;
  expect_violation("dependence 1 arrives after");
}

TEST_F(validity, wants_each_transfer_once) {
  result.transfers[1].dependence = 1;
  expect_violation("no dependence of its own");
  result.transfers[1].dependence = 0;
  expect_violation("does not need");
  result.transfers.pop_back();
  expect_violation("lacks its transfer");
}

TEST_F(validity, finds_overlaps) {
  result.transfers[1].start = 4;
  expect_violation("overlap on the bus");
  result.tasks[2].start = 7.5;
  expect_violation("overlap on a unit");
}

TEST_F(validity, checks_units_and_the_makespan) {
  result.makespan = 11;
  expect_violation("makespan");
  result.tasks[1].unit = 2;
  expect_violation("task 1 cannot run");
}

} // namespace
} // namespace earth::mapping
