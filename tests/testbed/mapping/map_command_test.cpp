#include "tests/testbed/command_fixture.h"

namespace earth {
namespace {

using nlohmann::json;
using testing::HasSubstr;
using testing::Not;

class map_command : public command {
protected:
  map_command() {
    write_output(scratch / "gpu.json", R"({"nodes": [{"id": "<a>", "local": 1},
      {"id": 7, "local": 50, "gpu": 2}, {"id": "8", "local": 50, "gpu": 2}],
      "edges": [["<a>", 7, 3], ["<a>", "8", 4]]})");
  }
};

TEST_F(map_command, has_examples_that_run) {
  const std::string help = output_of("earth map --help");
  EXPECT_THAT(output_of("set -e" + help.substr(help.find('\n', help.find("Example")))),
              HasSubstr("makespan"));
}

TEST_F(map_command, sends_one_transfer_at_a_time) {
  const json report = json_of("earth map gpu.json --cpus 8 --gpus 2 --json");
  EXPECT_EQ(report["makespan"], 10);
  EXPECT_EQ(report["tasks"][0],
            R"({"id": "<a>", "unit": 0, "unit_name": "cpu0", "start": 0, "end": 1})"_json);
  EXPECT_EQ(report["tasks"][1]["id"], 7);
  EXPECT_EQ(report["tasks"][2]["id"], "8");
  EXPECT_GE(report["tasks"][2]["unit"], 8);
  EXPECT_EQ(report["transfers"][0]["end"], report["transfers"][1]["start"]);
}

TEST_F(map_command, reports_the_gap_of_the_program) {
  const std::string line = "earth map gpu.json --cpus 1 --gpus 2 --scheduler milp --json";
  const json stopped = json_of(line + " --time-limit 0");
  EXPECT_EQ(stopped["proved_optimal"], false);
  EXPECT_DOUBLE_EQ(stopped["gap"], 1 - stopped["lower_bound"].get<double>() / 10);
  const json solved = json_of(line + " --start-from fcfs");
  EXPECT_EQ(solved["proved_optimal"], true);
  EXPECT_EQ(solved["lower_bound"], 10);
  EXPECT_EQ(solved["gap"], 0);
}

TEST_F(map_command, waits_for_a_remote_result) {
  EXPECT_EQ(json_of("earth map g.json --cpus 1 --json")["makespan"], 315);
}

TEST_F(map_command, takes_weights_in_dot_as_times_and_transfers) {
  EXPECT_EQ(json_of("echo 'digraph { node [Weight=10]; a -> {b c} [Weight=4] }' | "
                    "earth map - --cpus 2 --json")["makespan"],
            24);
}

TEST_F(map_command, maps_an_empty_graph) {
  for (const std::string name : {"best", "heft", "fcfs", "milp"})
    EXPECT_EQ(json_of("echo 'digraph {}' | earth map - --cpus 2 --gpus 1 --report r.html --json "
                      "--scheduler " +
                      name)["tasks"],
              json::array());
}

TEST_F(map_command, shows_a_table_and_a_chart) {
  EXPECT_THAT(output_of("earth map gpu.json --cpus 1 --gpus 1 --report r.html"),
              testing::ContainsRegex("7 +gpu0 +[0-9]+ +[0-9]+"));
  const std::string page = read_input(scratch / "r.html").text;
  EXPECT_THAT(page, HasSubstr("&lt;a&gt; → 7: transfer"));
  EXPECT_THAT(page, Not(HasSubstr("<a>")));
}

TEST_F(map_command, refuses_mistakes) {
  expect_refusal("earth map g.json", "--cpus");
  expect_refusal("earth map g.json --cpus 0", "from 1 to 4096");
  expect_refusal("earth map g.json --cpus 1 --scheduler fast", "best, heft, fcfs, milp");
  expect_refusal("earth map g.json --cpus 1 --time-limit nan", "--time-limit");
  expect_refusal("earth map g.json --cpus 1 --report none/r.html", "none/r.html");
  expect_refusal("earth gen --nodes 65 | earth map - --cpus 2 --scheduler milp",
                 "<stdin>: milp: takes at most 64 tasks, and this graph has 65");
}

} // namespace
} // namespace earth
