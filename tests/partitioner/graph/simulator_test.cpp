#include "graph/evaluation.h"
#include "tests/partitioner/graph/fixtures.h"

namespace earth {
namespace {

using testing::ElementsAre;

std::vector<double> starts(const ddg &graph, const partition &parts, const machine &target) {
  const timeline run = simulate(graph, parts, target).value();
  std::vector<double> times(run.threads.size());
  std::ranges::transform(run.threads, times.begin(), &thread_run::start);
  return times;
}

TEST(simulator, charges_the_switch_after_a_thread_and_not_on_an_idle_eu) {
  const ddg graph({{"a", 3, 300}, {"b", 10}, {"c", 10}}, {{0, 2}});
  EXPECT_THAT(starts(graph, {{{0}, {1}, {2}}}, {"one", 1, 36}), ElementsAre(0, 39, 303));
}

TEST(simulator, ends_at_the_last_arrival) {
  const ddg graph({{"a", 3, 300}, {"b", 10}}, {});
  EXPECT_EQ(simulate(graph, {{{0, 1}}}, {"one", 1, 36}).value().t_end, 303);
}

const machine two_nodes = {.name = "two", .eus = 1, .node_count = 2, .message_cost = 100};

TEST(simulator, delays_only_the_signals_that_cross_the_network) {
  const ddg graph({{"a", 5}, {"near", 7}, {"far", 1}, {"ordered", 1}}, {{0, 1}, {0, 2}});
  const partition parts = {
      .threads = {{0}, {1}, {2}, {3}}, .signals = {{1, 3}}, .placement = {0, 0, 1, 1}};
  EXPECT_THAT(starts(graph, parts, two_nodes), ElementsAre(0, 5, 105, 112));
}

TEST(simulator, sends_a_thread_away_and_its_result_back) {
  const ddg graph({{"a", 5}, {"b", 5}}, {});
  const partition parts = {.threads = {{0}, {1}}, .placement = {0, 1}};
  EXPECT_THAT(starts(graph, parts, two_nodes), ElementsAre(0, 100));
  EXPECT_EQ(simulate(graph, parts, two_nodes).value().t_end, 205);
}

TEST(simulator, signals_when_a_node_finishes) {
  const ddg graph({{"a", 5}, {"long", 100}, {"b", 1}}, {{0, 2}});
  EXPECT_THAT(starts(graph, {{{0, 1}, {2}}}, {"two", 2, 16}), ElementsAre(0, 5));
}

TEST(simulator, holds_a_thread_until_all_its_inputs_arrive) {
  EXPECT_THAT(starts(n_shaped_graph(), {{{0, 1}, {2, 3}}}, {"two", 2, 0}), ElementsAre(0, 306));
}

TEST(simulator, takes_the_earliest_enabled_and_then_the_first_listed) {
  const ddg graph({{"a", 10}, {"b", 10}, {"c", 10}}, {{0, 1}});
  EXPECT_THAT(starts(graph, {{{1}, {0}, {2}}}, {"one", 1, 0}), ElementsAre(20, 0, 10));
  EXPECT_THAT(starts(graph, {{{1}, {2}, {0}}}, {"one", 1, 0}), ElementsAre(20, 0, 10));
}

TEST(simulator, gives_an_ordering_signal_no_remote_delay) {
  const ddg graph({{"a", 3, 300}, {"b", 10}}, {});
  EXPECT_THAT(starts(graph, {{{1}, {0}}, {{0, 1}}}, {"two", 2, 16}), ElementsAre(3, 0));
}

TEST(simulator, charges_the_launch_once_and_only_for_several_threads) {
  const ddg graph({{"a", 10}, {"b", 10}, {"c", 10}}, {});
  const machine target{.name = "launch", .eus = 4, .launch_cost = 1000};
  EXPECT_EQ(simulate(graph, {{{0, 1, 2}}}, target).value().t_end, 30);
  EXPECT_EQ(simulate(graph, {{{0}, {1}, {2}}}, target).value().t_end, 1010);
}

TEST(simulator, moves_a_thread_only_when_that_beats_waiting_at_home) {
  const machine target{.name = "move", .eus = 2, .switch_cost = 1, .move_cost = 50};
  const auto second_start = [&](double first_cost) {
    return starts({{{"a", first_cost}, {"b", 1}}, {}}, {{{0}, {1}}}, target)[1];
  };
  EXPECT_EQ(second_start(10), 11);
  EXPECT_EQ(second_start(1000), 50);
}

TEST(simulator, keeps_a_consumer_on_the_eu_of_its_last_input) {
  const machine target{.name = "move", .eus = 2, .switch_cost = 1, .move_cost = 50};
  const ddg graph({{"busy", 1000}, {"a", 100}, {"b", 1}}, {{1, 2}});
  EXPECT_THAT(starts(graph, {{{0}, {1}, {2}}}, target), ElementsAre(0, 50, 151));
}

TEST(simulator, reports_threads_that_wait_for_each_other) {
  const ddg graph({{"a"}, {"b"}, {"c"}}, {{0, 1}, {1, 2}});
  EXPECT_FALSE(simulate(graph, {{{0, 2}, {1}}}, {"two", 2}).has_value());
}

TEST(evaluation, gives_efficiency_and_affinity) {
  const ddg graph({{"a", 10}, {"b", 10}, {"c", 10}, {"d", 10}}, {{0, 2}, {1, 2}, {2, 3}});
  const evaluation figures = evaluate(graph, {{{0}, {1, 2, 3}}}, {"one", 1, 10});
  EXPECT_DOUBLE_EQ(figures.efficiency, 40.0 / 50);
  EXPECT_DOUBLE_EQ(figures.affinity, (0.5 + 1) / 2);
}

TEST(evaluation, calls_a_graph_that_costs_nothing_efficient) {
  const evaluation figures = evaluate({{{"a"}, {"b"}}, {}}, {{{0}, {1}}}, {"one", 1, 36});
  EXPECT_EQ(figures.efficiency, 1);
  EXPECT_EQ(figures.affinity, 0);
  EXPECT_EQ(evaluate({{}, {}}, {}, {"one", 1, 36}).efficiency, 1);
}

TEST(evaluation, gives_no_figures_for_an_invalid_partition) {
  EXPECT_THROW(evaluate(n_shaped_graph(), {{{0, 1, 2, 3}}}, {"one", 1}), std::logic_error);
}

} // namespace
} // namespace earth
