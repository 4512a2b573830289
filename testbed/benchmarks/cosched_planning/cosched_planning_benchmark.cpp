// How long each co-scheduling method takes to plan, and how near its plan is to the lower bound.
// Speeds are drawn from [0.3, 1], with one in twenty 0, and times from [0, 10].
#include "cosched/methods.h"

#include <benchmark/benchmark.h>

#include <ctime>
#include <random>

namespace {

using namespace earth::cosched;

// `load` is the percentage of the GPUs' time that the arrivals would take with no sharing. With 0,
// all tasks are there at the start.
problem draw_problem(std::int64_t tasks, const benchmark::State &state) {
  const auto kinds = static_cast<kind_index>(state.range(1));
  const auto load = static_cast<double>(state.range(3)) / 100;
  std::mt19937 random(1);
  const auto unit = [&] { return static_cast<double>(random()) / 0x1p32; };
  problem given{{kinds}, {}, static_cast<std::uint32_t>(state.range(2))};
  for (kind_index cell = 0; cell < kinds * kinds; ++cell)
    given.speeds.cells.push_back(unit() < 0.05 ? 0 : 0.3 + 0.7 * unit());
  double now = 0;
  for (std::int64_t index = 0; index < tasks; ++index) {
    given.tasks.push_back({static_cast<kind_index>(random() % kinds), 10 * unit(), now});
    now += load > 0 ? 10 * unit() / given.gpus / load : 0;
  }
  return given;
}

// Plans a tenth of the tasks too, in turn with all of them, so that noise falls on both alike.
void plan(benchmark::State &state, const method *chosen) {
  const problem small = draw_problem(state.range(0) / 10, state);
  const problem large = draw_problem(state.range(0), state);
  schedule made;
  double small_seconds = 0;
  double large_seconds = 0;
  const auto time_plan = [&](const problem &given) {
    const std::clock_t start = std::clock();
    made = chosen->plan(given);
    return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  };
  while (state.KeepRunning()) {
    small_seconds += time_plan(small);
    const double seconds = time_plan(large);
    large_seconds += seconds;
    state.SetIterationTime(seconds);
  }
  if (const auto violation = find_violation(large, made))
    state.SkipWithError(violation->c_str());
  state.counters["times_a_tenth"] = large_seconds / small_seconds;
  state.counters["over_bound"] = made.makespan / lower_bound(large);
  state.counters["preemptions"] = static_cast<double>(made.preemptions);
}

} // namespace

int main(int argc, char **argv) {
  for (const method &each : methods())
    benchmark::RegisterBenchmark(std::string(each.name).c_str(), plan, &each)
        ->ArgNames({"tasks", "kinds", "gpus", "load"})
        ->Args({5000, 60, 1, 0})
        ->Args({5000, 500, 1, 0})
        ->Args({5000, 60, 8, 0})
        ->Args({5000, 60, 1, 150})
        ->Args({5000, 60, 8, 150})
        ->Args({100, 60, 1, 0})
        ->Args({100, 60, 8, 0})
        ->UseManualTime()
        ->Unit(benchmark::kMillisecond);
  benchmark::Initialize(&argc, argv);
  benchmark::RunSpecifiedBenchmarks();
}
