#include "cosched/methods.h"

#include <gmock/gmock.h>

namespace earth::cosched {
namespace {

using testing::HasSubstr;

struct violations : testing::Test {
  problem given{{2, {0.5, 0, 1, 1}}, {{0, 3}, {0, 1}, {1, 1}}, 2, 0.5};
  // Task 0 pauses for task 2.
  schedule made{{{0, 1, 0, 2}, {2, std::nullopt, 2, 1}, {0, std::nullopt, 3, 2.5}}, 5.5, 1};

  [[nodiscard]] std::string found() const { return find_violation(given, made).value_or("none"); }
  // Sets one field, and then puts it back.
  template <typename field>
  std::string found_with(field &place, std::type_identity_t<field> value) {
    std::swap(place, value);
    std::string result = found();
    place = value;
    return result;
  }
};

TEST_F(violations, a_right_schedule_has_none) { EXPECT_EQ(found(), "none"); }

TEST_F(violations, a_wrong_slice_is_named) {
  EXPECT_THAT(found_with(made.slices[0].second, 0), HasSubstr("beside itself"));
  EXPECT_THAT(found_with(made.slices[0].second, 2), HasSubstr("cannot share"));
  EXPECT_THAT(found_with(made.slices[0].second, 3), HasSubstr("there is not"));
  EXPECT_THAT(found_with(made.slices[1].start, 1), HasSubstr("before the one before it ends"));
  EXPECT_THAT(found_with(made.slices[1].duration, -1), HasSubstr("negative"));
  EXPECT_THAT(found_with(made.slices[0].gpu, 1), HasSubstr("out of order"));
  EXPECT_THAT(found_with(given.tasks[1].arrival, 1), HasSubstr("before it arrives"));
}

TEST_F(violations, wrong_work_is_named) {
  EXPECT_THAT(found_with(given.preemption_cost, 1), HasSubstr("less than its work"));
  EXPECT_THAT(found_with(given.tasks[2].time, 0.5), HasSubstr("past its work"));
  EXPECT_THAT(found_with(made.slices[0].second, std::nullopt), HasSubstr("past its work"));
  EXPECT_THAT(found_with(made.slices[2], {0, std::nullopt, 1, 2.5, 1}), HasSubstr("two GPUs"));
  given.tasks.emplace_back();
  EXPECT_THAT(found(), HasSubstr("never runs"));
}

TEST_F(violations, wrong_totals_are_named) {
  EXPECT_THAT(found_with(made.preemptions, 0), HasSubstr("1 preemptions, not 0"));
  EXPECT_THAT(found_with(made.makespan, 5), HasSubstr("makespan"));
}

} // namespace
} // namespace earth::cosched
