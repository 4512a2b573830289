// The paper's graphs, as `earth dataflow generate` writes them.
#include "dataflow/graph/formats.h"
#include "fir_graph.h"
#include "testbed/benchmarks/dataflow/swip.h"

#include <gmock/gmock.h>

namespace earth::dataflow {
namespace {

TEST(generated_graphs, fir_gives_a_plain_loops_samples_under_every_plan) {
  const std::vector<float> taps = noise(19);
  ASSERT_EQ(fir_graph::plans().size(), 8);
  for (const size_t samples : {0, 1, 512, 701}) {
    const waveform x = noise(samples);
    waveform expected(samples);
    for (size_t n = 0; n < samples; ++n)
      for (size_t k = std::min(taps.size(), n + 1); k-- > 0;)
        expected[n] += taps[k] * x[n - k];
    for (const plan &each : fir_graph::plans()) {
      waveform y(samples);
      fir_graph({.x = x, .y = y, .coefficients = taps}, each).execute();
      EXPECT_EQ(y, expected) << each.name << " at degree " << each.degree << ", " << samples
                             << " samples";
    }
  }
}

TEST(generated_graphs, have_transfer_actors_only_where_an_edge_crosses_devices) {
  swip_case<swip_2x5> data(10);
  const auto describe = [&](size_t index) {
    return swip_2x5(data.parameters(), swip_2x5::plans()[index]).describe();
  };
  EXPECT_EQ(describe(0), "cpu0: input s00 s01 s02 s03 s04 out0\ncpu1: s10 s11 s12 s13 s14 out1\n");
  const std::string stages = "s00 s01 s02 s03 s04 s10 s11 s12 s13 s14\n";
  EXPECT_EQ(describe(1),
            "cpu0: input out0 out1\n" + (earth_open_gpu(0) == nullptr
                                             ? "cpu1: " + stages
                                             : "transfers to gpu0: input\ngpu0: " + stages +
                                                   "transfers from gpu0: s04 s14\n"));
}

// Made up, so that every scheduler mixes cores and GPUs.
measured_costs costs_that_mix_units(const graph &flow) {
  block_costs block{1, {}, std::vector<edge_cost>(flow.edges.size(), {1, 2})};
  for (const actor &each : flow.actors)
    block.actors.push_back(each.computation == "swip" ? actor_cost{10, 6} : actor_cost{1});
  return {"host", {block}};
}

template <class Graph> void check_every_degree_and_mapping() {
  const application given = check_application(parse_graph(
      read_input(EARTH_TEST_GRAPHS "/" + std::string(swip_shape<Graph>::name) + ".dif")));
  std::vector<plan> plans(Graph::plans().begin(), Graph::plans().end());
  for (const auto &[scheduler, summary] : deployment_schedulers())
    for (const mapping::platform machine : {mapping::platform{1, 1}, {3, 2}})
      plans.push_back(plan_of(deploy(given, costs_that_mix_units(given.flow), 1, scheduler,
                                     {.machine = machine, .effort = {.time_limit_seconds = 0}})));

  for (plan &each : plans)
    // Below the window's length, and the paper's ten. No stream here ends with a block.
    for (const uint64_t degree : {2, 5, 256, 512, 768, 1024, 1280, 1536, 1792, 2048, 2304, 2560}) {
      swip_case<Graph> data(degree < 256 ? 23 : 2 * degree + 77), plain = data;
      plain.run_plain_loop(100);
      each.degree = degree;
      Graph(data.parameters(), each).execute();
      ASSERT_EQ(data.outputs, plain.outputs) << each.name << " at degree " << degree;
    }
}

TEST(generated_graphs, swip_2x5_gives_a_plain_loops_samples) {
  check_every_degree_and_mapping<swip_2x5>();
}
TEST(generated_graphs, swip_4x4_gives_a_plain_loops_samples) {
  check_every_degree_and_mapping<swip_4x4>();
}

} // namespace
} // namespace earth::dataflow
