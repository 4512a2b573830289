#include "schedule/planner.h"
#include "tests/testbed/command_fixture.h"

namespace earth {
namespace {

using nlohmann::json;
using testing::HasSubstr;

class network : public command {
protected:
  network() {
    write_output(scratch / "two.dot", "digraph { node [local=1000]; a; b }");
    write_output(scratch / "m.json",
                 R"({"eus": 1, "switch_cost": 0, "node_count": 2, "message_cost": 100})");
  }
};

TEST_F(network, partition_says_where_threads_run_and_that_it_simulates) {
  const std::string line = "earth partition two.dot --machine su --node-count 4 --message-cost 100";
  const json report = json_of(line + " --json");
  EXPECT_EQ(report.at("t_end"), 1200);
  EXPECT_EQ(report.at("placement"), json({0, 1}));
  EXPECT_EQ(report.at("machine").at("node_count"), 4);
  EXPECT_THAT(output_of(line), testing::AllOf(HasSubstr("4 such nodes, 2 used"),
                                              HasSubstr("simulated, not measured")));
}

TEST_F(network, is_not_mentioned_for_a_machine_without_one) {
  const json report = json_of("earth partition two.dot --machine su --json");
  EXPECT_FALSE(report.contains("placement") || report.at("machine").contains("node_count"));
}

TEST_F(network, options_override_the_file) {
  const std::string line = "earth partition two.dot --machine m.json --json ";
  EXPECT_EQ(json_of(line + "--message-cost 10").at("t_end"), 1020);
  EXPECT_EQ(json_of(line + "--node-count 1").at("t_end"), 2000);
  EXPECT_EQ(json_of(line + "--node-count 64").at("t_end"), 1200);
}

TEST_F(network, score_keeps_a_placement_or_chooses_one) {
  const json report = json_of("earth partition two.dot --machine m.json --json | tee p.json");
  EXPECT_EQ(json_of("earth score two.dot p.json --json"), report);
  EXPECT_EQ(json_of("earth score two.dot p.json --json --message-cost 5000").at("t_end"), 11'000);
  EXPECT_EQ(json_of("earth score two.dot p.json --json --node-count 1").at("t_end"), 2000);
  write_output(scratch / "p.json", R"({"threads": [["a"], ["b"]]})");
  EXPECT_EQ(json_of("earth score two.dot p.json --machine m.json --json").at("t_end"), 1200);
}

TEST_F(network, mistakes_are_refused) {
  const std::string partition = "earth partition two.dot --machine su ";
  expect_refusal(partition + "--node-count 2", "give --message-cost");
  expect_refusal(partition + "--message-cost 2", "give --node-count");
  expect_refusal(partition + "--node-count 0 --message-cost 1", "from 1 to 4096");
  for (const auto &[placement, cause] : {std::pair{"[0]", "1 of 2 threads are placed"},
                                         {"[0, 2]", "thread 1 is placed on node 2"},
                                         {"[0, -1]", "placement[1]: expected an integer"}}) {
    write_output(scratch / "p.json",
                 std::string(R"({"threads": [["a"], ["b"]], "placement": )") + placement + "}");
    expect_refusal("earth score two.dot p.json --machine m.json", cause);
  }
}

TEST_F(network, is_left_out_by_the_other_commands_and_the_compiler) {
  for (const std::string subcommand : {"run", "report", "sweep"}) {
    const outcome result = run("earth " + subcommand + " two.dot --machine m.json");
    EXPECT_EQ(result.status, 0);
    EXPECT_THAT(result.err, HasSubstr("has 2 nodes, and one is used"));
  }
  std::string why;
  EXPECT_EQ(load_machine(scratch / "m.json", why).value().node_count, 1U);
}

} // namespace
} // namespace earth
