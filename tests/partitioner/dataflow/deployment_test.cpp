#include "applications.h"
#include "dataflow/deployment.h"

namespace earth::dataflow {
namespace {

using testing::ElementsAre;

const std::string chain = "topology { nodes = a, b, c, d; edges = e1(a, b), e2(b, c), e3(c, d); }";

measured_costs costs_of(std::vector<actor_cost> actors, edge_cost transfer) {
  return {"cuda", {{1, std::move(actors), std::vector<edge_cost>(4, transfer)}}};
}

TEST(deployment, pipelines_a_chain_that_has_no_parallelism_within_a_block) {
  const measured_costs costs = costs_of({{10}, {10}, {10}, {10}}, {1, 0});
  const deployment balanced = deploy(application_of(chain), costs, 1, "balanced", {{2, 0}});
  EXPECT_EQ(balanced.predicted.period, 21);
  EXPECT_EQ(balanced.predicted.latency, 41);
  const deployment shortest = deploy(application_of(chain), costs, 1, "best", {{2, 0}});
  EXPECT_EQ(shortest.predicted.period, 40);
  EXPECT_EQ(shortest.predicted.latency, 40);
}

TEST(deployment, balances_what_no_cut_of_the_order_does) {
  const measured_costs costs = costs_of({{10}, {30}, {30}, {10}}, {});
  EXPECT_EQ(deploy(application_of(chain), costs, 1, "balanced", {{3, 0}}).predicted.period, 30);
}

TEST(deployment, stays_on_one_core_when_feedback_allows_no_overlap) {
  const auto with_delay = [](const char *delay) {
    return deploy(
        application_of(chain + "topology { edges = back(d, a); } delay { back = " + delay + "; }"),
        costs_of({{10}, {10}, {10}, {10}}, {1, 0}), 1, "balanced", {{2, 0}});
  };
  EXPECT_THAT(with_delay("1").units, ElementsAre(0, 0, 0, 0));
  EXPECT_EQ(with_delay("2").predicted.period, 21);
}

TEST(deployment, uses_a_gpu_only_if_the_bus_keeps_up) {
  const auto with_bus = [](double time) {
    return deploy(application_of(chain), costs_of({{1}, {50, 2}, {50, 2}, {1}}, {0, time}), 1,
                  "balanced", {{1, 1}});
  };
  EXPECT_THAT(with_bus(5).units, ElementsAre(0, 1, 1, 0));
  EXPECT_EQ(with_bus(5).predicted.period, 10);
  EXPECT_EQ(with_bus(5).predicted.latency, 16);
  EXPECT_THAT(with_bus(60).units, ElementsAre(0, 0, 0, 0));
}

TEST(deployment, keeps_an_actor_where_the_user_put_it_or_says_why_not) {
  const deployment_request request{{2, 1}, {{.which = 1, .unit = 2}}};
  for (const char *scheduler : {"balanced", "single-cpu", "heft"})
    EXPECT_EQ(deploy(application_of(chain), {}, 1, scheduler, request).units[1], 2);
  const auto placing = [&](const std::string &more) {
    return [&, more] { deploy(application_of(chain + more), {}, 2, "balanced", request); };
  };
  EXPECT_THAT(placing("actor b { stateful = true; }"), is_refused_with("\"b\": it has state"));
  EXPECT_THAT(placing("actor b { computation = sink; }"), is_refused_with("sink has no CUDA body"));
  EXPECT_THAT(placing("topology { edges = back(c, b); } delay { back = 1; }"),
              is_refused_with("in a feedback loop"));
}

} // namespace
} // namespace earth::dataflow
