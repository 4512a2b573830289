#include "graph/evaluation.h"
#include "graph/tight_bound.h"
#include "schedule/across_nodes.h"
#include "tests/partitioner/schedule/draws.h"

namespace earth {
namespace {

machine cluster_of(machine target, unsigned node_count, double message_cost = 50'000) {
  target.node_count = node_count;
  target.message_cost = message_cost;
  return target;
}

double predict(const ddg &graph, const machine &target) {
  return evaluate(graph, partition_across_nodes(graph, target, default_algorithm()), target)
      .run.t_end;
}

// 512 chains of three nodes, between a fork and a join.
ddg wide_graph(double cost) {
  std::vector<ddg_node> nodes = {{"fork", 1}, {"join", 1}};
  std::vector<ddg_edge> edges;
  for (node_index node = 2; node < 2 + 3 * 512; ++node) {
    nodes.push_back({std::to_string(node), cost});
    edges.push_back({node % 3 == 2 ? 0 : node - 1, node});
    if (node % 3 == 1)
      edges.push_back({node, 1});
  }
  return {nodes, edges};
}

TEST(across_nodes, scales_a_wide_graph_of_long_nodes) {
  const ddg graph = wide_graph(1e7);
  const machine host = find_machine("host").value();
  for (const unsigned count : {2U, 64U})
    EXPECT_GT(predict(graph, host) / predict(graph, cluster_of(host, count)), 0.95 * count);
}

TEST(across_nodes, keeps_tiny_nodes_together) {
  const ddg graph = wide_graph(100);
  const machine spn = find_machine("spn").value();
  EXPECT_EQ(predict(graph, cluster_of(spn, 64)), predict(graph, spn));
}

RC_GTEST_PROP(across_nodes, lies_between_the_bound_and_the_time_on_one_node, ()) {
  const ddg graph = draw_any_graph(40);
  const std::vector<machine> machines = machines_to_try();
  const machine &alone = machines[draw_below(machines.size())];
  const machine target =
      cluster_of(alone, 2 + draw_below(6U), *rc::gen::element(0.0, 0.5, 20.0, 5e4));
  // The first searches and the last is exact: both are slow.
  const algorithm &method = algorithms()[1 + draw_below(algorithms().size() - 2)];
  const double t_end =
      evaluate(graph, partition_across_nodes(graph, target, method), target).run.t_end;
  RC_ASSERT(t_end <= evaluate(graph, method.run(graph, alone), alone).run.t_end);
  RC_ASSERT(tight_bound(graph, target) <= t_end * (1 + 1e-9));
}

} // namespace
} // namespace earth
