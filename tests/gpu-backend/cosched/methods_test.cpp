#include "cosched/methods.h"

#include <ClpSimplex.hpp>
#include <gtest/gtest.h>

#include <cmath>
#include <random>

namespace earth::cosched {
namespace {

enum class times { uniform, ties, some_zero, spread };

// The seed also picks how times are drawn, and whether speeds tie or go above 1.
problem random_problem(unsigned seed, task_index tasks, kind_index kinds) {
  std::mt19937 random(seed);
  const auto unit = [&] { return static_cast<double>(random()) / 0x1p32; };
  problem given{{kinds}, {}};
  const double fastest = seed / 4 % 2 == 0 ? 1 : 1.3;
  for (kind_index cell = 0; cell < kinds * kinds; ++cell) {
    const double speed = unit() < 0.1 ? 0 : 0.25 + unit() * (fastest - 0.25);
    given.speeds.cells.push_back(seed / 8 % 2 == 0 ? speed : std::round(speed * 4) / 4);
  }
  const auto how = static_cast<times>(seed % 4);
  for (task_index index = 0; index < tasks; ++index) {
    const double time = how == times::uniform ? 10 * unit()
                        : how == times::spread
                            ? std::pow(10, 18 * unit() - 9)
                            : static_cast<double>(random() % 3 + (how == times::ties ? 1 : 0));
    given.tasks.push_back(
        {kinds == tasks ? index : static_cast<kind_index>(random() % kinds), time});
  }
  return given;
}

problem small_problem(unsigned seed) {
  const task_index tasks = 1 + seed % 29;
  return random_problem(seed, tasks, seed % 5 == 0 ? tasks : 1 + seed % 7);
}

schedule checked(std::string_view name, const problem &given) {
  schedule made = find_method(name)->plan(given);
  EXPECT_EQ(find_violation(given, made), std::nullopt) << name;
  EXPECT_GE(made.makespan, lower_bound(given) * (1 - 1e-9)) << name;
  if (name != "caterpillar-split")
    EXPECT_EQ(made.preemptions, 0U) << name;
  return made;
}

// With a row for each task, and a column for each pair.
double optimum_of_full_program(const problem &given) {
  const double unit = std::max(1e-30, std::ranges::max(given.tasks, {}, &task::time).time / 1000);
  const int count = static_cast<int>(given.tasks.size());
  ClpSimplex model;
  model.setLogLevel(0);
  model.resize(count, 0);
  for (int row = 0; row < count; ++row) {
    const task &own = given.tasks[row];
    model.setRowBounds(row, own.time / unit, own.time / unit);
    const double alone = 1;
    model.addColumn(1, &row, &alone, 0, COIN_DBL_MAX, 1);
    for (int other = 0; other < row; ++other) {
      const kind_index kind = given.tasks[other].kind;
      const std::array rows{row, other};
      const std::array rates{given.speeds.of(own.kind, kind), given.speeds.of(kind, own.kind)};
      if (given.speeds.can_share(own.kind, kind))
        model.addColumn(2, rows.data(), rates.data(), 0, COIN_DBL_MAX, 1);
    }
  }
  model.dual();
  return model.objectiveValue() * unit;
}

double best_pairing(const problem &given, std::vector<task> left) {
  if (left.empty())
    return 0;
  const task own = left.back();
  left.pop_back();
  double best = own.time + best_pairing(given, left);
  for (std::size_t at = 0; at < left.size(); ++at) {
    const task other = left[at];
    if (!given.speeds.can_share(own.kind, other.kind))
      continue;
    const double own_speed = given.speeds.of(own.kind, other.kind);
    const double other_speed = given.speeds.of(other.kind, own.kind);
    const double both = std::min(own.time / own_speed, other.time / other_speed);
    std::vector<task> rest = left;
    rest.erase(rest.begin() + static_cast<std::ptrdiff_t>(at));
    best = std::min(best, both + (own.time - both * own_speed) + (other.time - both * other_speed) +
                              best_pairing(given, rest));
  }
  return best;
}

void add_arrivals(problem &given, double gap) {
  for (std::size_t at = 0; at < given.tasks.size(); ++at)
    given.tasks[at].arrival = gap * static_cast<double>(at * 7 % given.tasks.size());
}

TEST(methods, caterpillar_split_and_the_bound_equal_the_full_program) {
  for (unsigned seed = 0; seed < 1000; ++seed) {
    SCOPED_TRACE(seed);
    const problem given = small_problem(seed);
    const double optimum = optimum_of_full_program(given);
    ASSERT_NEAR(lower_bound(given), optimum, optimum * 1e-8);
    ASSERT_NEAR(checked("caterpillar-split", given).makespan, optimum, optimum * 1e-8);
  }
}

TEST(methods, speeds_that_are_far_apart_do_not_magnify_rounding) {
  for (unsigned seed = 0; seed < 400; ++seed) {
    problem given = random_problem(16 * seed, 20, 10);
    for (double &speed : given.speeds.cells)
      speed = std::pow(10, 6 * speed - 4);
    const double optimum = lower_bound(given);
    ASSERT_NEAR(checked("caterpillar-split", given).makespan, optimum, optimum * 1e-8) << seed;
  }
}

TEST(methods, a_task_that_dominates_its_kind_does_not_run_beside_itself) {
  const problem given{{1, {1}}, {{0, 10}, {0, 1}, {0, 2}}};
  EXPECT_DOUBLE_EQ(checked("caterpillar-split", given).makespan, 10);
  EXPECT_DOUBLE_EQ(lower_bound(given), 10);
}

TEST(methods, a_split_is_made_only_while_it_costs_less_than_a_break) {
  problem given{{1, {1}}, {{0, 2}, {0, 2}, {0, 2}}};
  EXPECT_DOUBLE_EQ(checked("edge-breaking", given).makespan, 4);
  given.preemption_cost = 0.25;
  EXPECT_DOUBLE_EQ(checked("caterpillar-split", given).makespan, 3.25);
  given.preemption_cost = 5;
  EXPECT_DOUBLE_EQ(checked("caterpillar-split", given).makespan, 4);
  EXPECT_DOUBLE_EQ(plan_with_every_split(given).makespan, 8);
}

TEST(methods, caterpillar_split_is_never_worse_than_edge_breaking) {
  for (unsigned seed = 0; seed < 300; ++seed) {
    SCOPED_TRACE(seed);
    problem given = small_problem(seed);
    given.preemption_cost = 0.05 * (seed % 13);
    given.gpus = seed % 11 == 0 ? 3 : 1;
    EXPECT_LE(checked("caterpillar-split", given).makespan,
              checked("edge-breaking", given).makespan * (1 + 1e-8));
    ASSERT_EQ(find_violation(given, plan_with_every_split(given)), std::nullopt);
  }
}

TEST(methods, max_pair_finds_the_best_pairing) {
  for (unsigned seed = 0; seed < 100; ++seed) {
    const problem given = random_problem(seed, 1 + seed % 9, 4);
    const double best = best_pairing(given, given.tasks);
    ASSERT_NEAR(checked("max-pair", given).makespan, best, best * 1e-9) << seed;
  }
}

TEST(methods, many_tasks_are_planned_near_the_bound) {
  const problem given = random_problem(0, most_matched_exactly + 200, 12);
  for (const char *name : {"max-pair", "edge-breaking"})
    EXPECT_LT(checked(name, given).makespan, lower_bound(given) * 1.03) << name;
  EXPECT_LE(checked("caterpillar-split", given).preemptions, 12U);
}

TEST(methods, all_are_valid_with_gpus_arrivals_and_costs) {
  for (unsigned seed = 0; seed < 120; ++seed) {
    SCOPED_TRACE(seed);
    problem given = small_problem(seed);
    given.gpus = 1 + seed % 3;
    given.preemption_cost = seed % 7 < 3 ? 0 : 0.1;
    add_arrivals(given, 0.1 * (seed % 11));
    for (const method &each : methods())
      checked(each.name, given);
  }
}

TEST(methods, several_gpus_and_arrivals_stay_near_the_bound) {
  for (const double gap : {0.0, 0.3, 2.0}) {
    problem given = random_problem(16, 300, 10);
    given.gpus = 4;
    add_arrivals(given, gap);
    for (const char *name : {"max-pair", "caterpillar-split", "edge-breaking"})
      EXPECT_LT(checked(name, given).makespan, lower_bound(given) * 1.1) << name << ' ' << gap;
  }
}

TEST(methods, a_new_task_joins_one_that_runs_alone) {
  problem given{{1, {1}}, {{0, 100}, {0, 100, 1}}};
  EXPECT_DOUBLE_EQ(checked("caterpillar-split", given).makespan, 101);
  EXPECT_DOUBLE_EQ(checked("edge-breaking", given).makespan, 101);
  EXPECT_DOUBLE_EQ(checked("max-pair", given).makespan, 200);
  given.speeds.cells = {0.4};
  EXPECT_DOUBLE_EQ(checked("edge-breaking", given).makespan, 200);
}

auto slices_before(const schedule &made, double time) {
  std::vector<std::tuple<task_index, std::optional<task_index>, double, double, unsigned>> early;
  for (const auto &[first, second, start, duration, gpu] : made.slices)
    if (start < time)
      early.emplace_back(first, second, start, std::min(duration, time - start), gpu);
  return early;
}

TEST(methods, nothing_depends_on_a_task_that_has_not_arrived) {
  problem given = random_problem(0, 60, 5);
  given.gpus = 2;
  add_arrivals(given, 0.5);
  problem changed = given;
  for (task &each : changed.tasks)
    if (each.arrival >= 20)
      each = {0, each.time * 3, each.arrival + 1};
  for (const method &each : methods()) {
    const auto early = slices_before(each.plan(given), 20);
    EXPECT_GT(early.size(), 5U);
    EXPECT_EQ(early, slices_before(each.plan(changed), 20)) << each.name;
  }
}

TEST(methods, no_tasks_take_no_time) {
  for (const method &each : methods())
    EXPECT_EQ(checked(each.name, {}).makespan, 0);
}

TEST(methods, a_problem_past_a_limit_is_refused) {
  for (const problem &given :
       {problem{{1, {1}}, {}, most_gpus + 1}, problem{{1, {1}}, {}, 0},
        problem{{1, {1}}, {{0, 1e300}}}, problem{{1, {1}}, std::vector<task>(most_tasks + 1)}})
    EXPECT_THROW(find_method("sequential")->plan(given), std::length_error);
}

} // namespace
} // namespace earth::cosched
