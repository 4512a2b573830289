#include "tests/testbed/command_fixture.h"

namespace earth {
namespace {

using testing::HasSubstr;
using testing::Not;

const std::string echo_file = EARTH_TEST_GRAPHS "/echo.dif",
                  fir_file = EARTH_TEST_GRAPHS "/fir.dif";

TEST_F(command, dataflow_subcommands_have_examples_that_run) {
  for (const std::string subcommand : {"vectorize", "explore", "generate", "profile"}) {
    const std::string help = output_of("earth dataflow " + subcommand + " --help");
    EXPECT_EQ(run("set -e" + help.substr(help.find('\n', help.find("Example")))).status, 0) << help;
  }
}

TEST_F(command, vectorize_says_what_feedback_limits_and_writes_a_graph_file) {
  const nlohmann::json result =
      json_of("earth dataflow vectorize '" + echo_file + "' --degree 5000 -o t.json --json");
  EXPECT_EQ(result["tasks"][1]["firings"], nlohmann::json({{"mix", 5000}, {"quieter", 5000}}));
  EXPECT_THAT(result["notes"][0], HasSubstr("\"late\" has a delay of 4800"));
  EXPECT_EQ(json_of("earth map t.json --cpus 2 --json")["makespan"], 15000);
}

TEST_F(command, explore_marks_the_best_plans_and_keeps_names_as_text) {
  write_output(scratch / "g.xml",
               R"(<sdf3><applicationGraph name="&lt;script&gt;"><sdf name="&lt;script&gt;">
    <actor name="&lt;script&gt;"><port name="o" type="out" rate="1"/></actor>
    <actor name="b"><port name="i" type="in" rate="1"/></actor>
    <channel name="c" srcActor="&lt;script&gt;" srcPort="o" dstActor="b" dstPort="i"/>
    </sdf></applicationGraph></sdf3>)");
  const nlohmann::json result = json_of("earth dataflow explore g.xml --cpus 2 --degrees 4,2 "
                                        "--schedulers single-cpu,balanced --report r.html --json");
  ASSERT_EQ(result["plans"].size(), 4);
  EXPECT_EQ(result["fastest"], 1);
  EXPECT_EQ(result["plans"][1]["throughput"], 1);
  EXPECT_EQ(result["plans"][1]["latency"], 4);
  for (std::size_t index = 0; index < 4; ++index)
    EXPECT_EQ(result["plans"][index]["pareto"], index == 1);
  const std::string page = read_input(scratch / "r.html").text;
  EXPECT_THAT(page, testing::AllOf(HasSubstr("Throughput against latency"),
                                   HasSubstr("The first blocks of balanced"),
                                   HasSubstr("&lt;script&gt;"), Not(HasSubstr("<script"))));
}

TEST_F(command, generate_replaces_only_its_own_files) {
  const std::string line = "earth dataflow generate '" + fir_file + "' -o out --json";
  EXPECT_EQ(json_of(line)["files"][0], "out/fir_graph.h");
  EXPECT_EQ(json_of(line + " --degree 7")["plans"][0]["degree"], 7);
  write_output(scratch / "out/fir_graph.cpp", "mine");
  expect_refusal(line, "fir_graph.cpp: it was not generated");
  EXPECT_EQ(read_input(scratch / "out/fir_graph.cpp").text, "mine");
}

TEST_F(command, generate_names_a_wrong_option) {
  const std::string line = "earth dataflow generate '" + echo_file + "' -o out --cpus 2 ";
  expect_refusal(line + "--scheduler quick", "expected one of balanced");
  expect_refusal(line + "--scheduler single-gpu", "--gpus");
  expect_refusal(line + "--place mix=gpu0", "no unit \"gpu0\"");
  expect_refusal(line + "--place mixer=cpu0", "no actor \"mixer\"");
  expect_refusal(line + "--class gain", "--class");
  expect_refusal(line + "--class 'a b'", "no name for a C++ class");
  expect_refusal(line + "--include 'a\"b'", "#include");
  expect_refusal(line + "--degree 0", "--degree");
}

TEST_F(command, generate_names_a_shipped_actor_with_a_wrong_attribute) {
  const auto edited = [](const std::string &edit) {
    return "sed '" + edit + "' '" + fir_file + "' | earth dataflow generate - -o out";
  };
  expect_refusal(edited("s/taps =/tap =/"), R"(actor "filter": fir has no attribute "tap")");
  expect_refusal(edited("s/taps = coefficients/taps = 2/"), "taps must be a list or a parameter");
  expect_refusal(edited("s/samples = x/samples = xx/"),
                 R"(actor "input": samples must be a parameter)");
}

} // namespace
} // namespace earth
