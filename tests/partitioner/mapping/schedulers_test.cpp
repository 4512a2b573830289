#include "schedule/mapping/schedulers.h"

#include "graph/input_error.h"
#include "schedule/mapping/timelines.h"
#include "schedule/mapping/validity.h"
#include "schedule/portable_random.h"
#include "tests/partitioner/mapping/oracles.h"

namespace earth::mapping {
namespace {

const std::vector<double> cost_scales[] = {{1}, {0.1}, {1e-300}, {1e16}, {1e-9, 1, 1e15}, {1, 1e3}};

// Checks whatever it returns.
schedule run(std::string_view name, const problem &given, const effort &allowed = {}) {
  schedule result = find_scheduler(name)->run(given, allowed);
  EXPECT_EQ(find_violation(given, result).value_or(""), "") << name;
  EXPECT_LE(result.proven_bound.value_or(HUGE_VAL), result.makespan) << name;
  return result;
}

problem draw(task_index tasks, platform machine, unsigned seed) {
  return draw_problem({tasks, machine, 0.5 + seed % 5 * 0.5, cost_scales[seed / 5 % 6]}, seed);
}

TEST(schedulers, are_valid_and_none_beats_the_default) {
  for (unsigned seed = 0; seed < 120; ++seed) {
    SCOPED_TRACE(seed);
    const problem given = draw(seed % 17, {1 + seed % 7, seed % 4}, seed);
    const double best = run("best", given).makespan;
    EXPECT_LE(best, run("heft", given).makespan);
    EXPECT_LE(best, run("fcfs", given).makespan);
  }
}

TEST(schedulers, take_many_tasks_and_units) {
  const problem given = draw_problem({20'000, {4096, 4096}, 3}, 1);
  EXPECT_LT(run("heft", given).makespan, run("fcfs", given).makespan);
}

TEST(schedulers, agree_with_brute_force) {
  constexpr platform machines[] = {{1, 1}, {2, 1}, {1, 2}, {3, 0}, {2, 2}, {1, 1}, {2, 0}};
  for (unsigned seed = 0; seed < 150; ++seed) {
    SCOPED_TRACE(seed);
    const problem given = draw(5 + seed % 2, machines[seed % 7], seed);
    const double optimum = brute_force_makespan(given);
    const schedule best = run("best", given);
    EXPECT_NEAR(best.makespan, optimum, optimum * 1e-9);
    EXPECT_LE(best.proven_bound, optimum * (1 + 1e-9));
    const schedule exact = run("milp", given, {.start_from = find_scheduler("fcfs")});
    EXPECT_NEAR(exact.makespan, optimum, optimum * 1e-5);
    EXPECT_EQ(exact.proven_bound, exact.makespan);
  }
}

TEST(best, is_the_same_each_time_and_well_ahead_on_a_busy_bus) {
  const problem given = draw_problem({60, {3, 2}, 2}, 1);
  const schedule first = run("best", given);
  const schedule second = run("best", given, {.time_limit_seconds = 0});
  for (std::size_t index = 0; index < first.tasks.size(); ++index) {
    EXPECT_EQ(first.tasks[index].unit, second.tasks[index].unit);
    EXPECT_EQ(first.tasks[index].start, second.tasks[index].start);
  }
  EXPECT_LT(first.makespan, 0.9 * run("heft", given).makespan);
}

TEST(heft, fills_a_gap_with_a_later_task) {
  // The second core waits for the first task until 5; the last in rank fits before that.
  const problem given{{{4}, {9}, {8}, {3}}, {{0, 1, 1}, {0, 2, 1}}, {2, 0}};
  const schedule result = run("heft", given);
  EXPECT_EQ(result.makespan, 13);
  EXPECT_EQ(result.tasks[3].start, 0);
}

TEST(fcfs, gives_each_idle_unit_its_shortest_task) {
  const schedule result = run("fcfs", {{{30, 1}, {20, 2}, {10, 9}}, {}, {1, 1}});
  EXPECT_EQ(result.tasks[0].unit, 1);
  EXPECT_EQ(result.tasks[1].start, 1);
  EXPECT_EQ(result.tasks[2].unit, 0);
  EXPECT_EQ(result.makespan, 10);
}

TEST(milp, keeps_its_start_and_a_gap_when_it_has_no_time) {
  const problem given = draw_problem({40, {3, 2}, 2}, 1);
  const schedule result = run("milp", given, {0, find_scheduler("heft")});
  EXPECT_EQ(result.makespan, run("heft", given).makespan);
  EXPECT_LT(result.proven_bound, result.makespan);
}

TEST(milp, claims_no_proof_when_it_is_cut_short) {
  const problem given = draw_problem({24, {2, 2}, 2}, 2);
  const double known = run("best", given).makespan;
  for (const double seconds : {0.01, 0.05, 0.2})
    EXPECT_LE(run("milp", given, {seconds, find_scheduler("fcfs")}).proven_bound, known);
}

TEST(milp, refuses_too_many_transfers) {
  EXPECT_THAT([] { run("milp", draw_problem({60, {2, 1}, 8}, 1)); },
              testing::ThrowsMessage<input_error>(testing::HasSubstr("at most 200 edges")));
}

TEST(timelines, find_what_a_scan_finds) {
  constexpr std::uint32_t resources = 3;
  portable_random random(1);
  timelines idle(resources);
  std::vector<std::vector<bool>> is_busy(resources, std::vector<bool>(4000));
  const auto scan = [&](std::uint32_t resource, int start, int length) {
    for (int time = start; time < start + length; ++time)
      start = is_busy[resource][time] ? time + 1 : start;
    return start;
  };
  for (int step = 0; step < 400; ++step) {
    const int ready = static_cast<int>(random.below(600));
    const int length = 1 + static_cast<int>(random.below(8));
    EXPECT_EQ(idle.earliest_on(1, ready, length).start, scan(1, ready, length));
    const timelines::slot found = idle.earliest_on_any(ready, length);
    ASSERT_EQ(found.start,
              std::min({scan(0, ready, length), scan(1, ready, length), scan(2, ready, length)}));
    idle.occupy(found, length);
    std::fill_n(is_busy[found.resource].begin() + static_cast<int>(found.start), length, true);
  }
}

} // namespace
} // namespace earth::mapping
