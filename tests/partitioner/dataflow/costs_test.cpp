#include "applications.h"
#include "dataflow/costs_file.h"

namespace earth::dataflow {
namespace {

const char *const pair = "topology { nodes = a, b; edges = e(a, b); } production { e = 2; }";

// As version 1 was first written.
const std::string stored = R"({"version": 1, "device": "cuda", "degrees": [
  {"degree": 10,
   "actors": {"a": {"cpu": 100}, "b": {"cpu": 50, "gpu": 20}},
   "edges": {"e": {"cores": 4, "bus": 8}}},
  {"degree": 30,
   "actors": {"a": {"cpu": 200}, "b": {"cpu": 150, "gpu": 22}},
   "edges": {"e": {"cores": 6, "bus": 10}}}]}
)";

TEST(dataflow_costs, are_written_as_they_were_read) {
  const graph flow = application_of(pair).flow;
  EXPECT_EQ(format_costs_file(flow, parse_costs_file(flow, {"c.json", "\xef\xbb\xbf" + stored})),
            stored);
}

TEST(dataflow_costs, are_interpolated_between_degrees_and_scaled_beyond) {
  const application given = application_of(pair);
  const measured_costs known = parse_costs_file(given.flow, {"c.json", stored});
  EXPECT_EQ(costs_at(given, known, 20).actors[1].gpu, 21);
  EXPECT_EQ(costs_at(given, known, 20).edges[0].on_bus, 9);
  EXPECT_EQ(costs_at(given, known, 5).actors[0].cpu, 50);
  EXPECT_EQ(costs_at(given, known, 60).actors[0].cpu, 400);
}

TEST(dataflow_costs, come_from_the_graph_if_none_were_measured) {
  const block_costs costs =
      costs_at(application_of(pair + std::string("actor b { time = 7; gpu_time = 3; }")), {}, 10);
  EXPECT_EQ(costs.actors[0].cpu, 10);
  EXPECT_EQ(costs.actors[1].cpu, 140);
  EXPECT_EQ(costs.actors[1].gpu, 60);
}

TEST(dataflow_costs, name_what_is_wrong_with_a_file) {
  const graph flow = application_of(pair).flow;
  const auto reading = [&](const std::string &old, const std::string &with) {
    return [&flow, text = std::string(stored).replace(stored.find(old), old.size(), with)] {
      parse_costs_file(flow, {"c.json", text});
    };
  };
  EXPECT_THAT(reading("\"a\"", "\"z\""), is_refused_with("degrees[0]: its actors lack \"a\""));
  EXPECT_THAT(reading("150", "-1"), is_refused_with("degrees[1], cpu of \"b\""));
  EXPECT_THAT(reading("30", "10"), is_refused_with("degree 10 comes twice"));
  EXPECT_THAT(reading("30", "0"), is_refused_with("degrees[1].degree"));
  EXPECT_THAT(reading(": 1,", ": 2,"), is_refused_with("version"));
  EXPECT_THAT(reading("degrees", "nodes"), is_refused_with("it has no `degrees`"));
}

} // namespace
} // namespace earth::dataflow
