#include "tests/testbed/command_fixture.h"

namespace earth {
namespace {

using testing::HasSubstr;

std::string analyze_loop_with(const std::string &blocks) {
  return "echo 'sdf g { topology { nodes = a, b; edges = e(a, b), f(b, a); }"
         "production { e = 2; f = 3; } " +
         blocks + " }' | earth dataflow analyze -";
}

const std::string live_loop = analyze_loop_with("consumption { e = 3; f = 2; } delay { f = 4; }");

TEST_F(command, dataflow_analyze_prints_json) {
  EXPECT_EQ(json_of(live_loop + " --json"), nlohmann::json::parse(R"({
    "graph": "g", "consistent": true, "deadlock": false, "firings": 5,
    "repetitions": {"a": 3, "b": 2},
    "edges": [
      {"name": "e", "from": "a", "to": "b", "delay": 0, "tokens": 6, "capacity": 4, "fallback": false},
      {"name": "f", "from": "b", "to": "a", "delay": 4, "tokens": 6, "capacity": 4, "fallback": false}
    ]})"));
}

TEST_F(command, dataflow_analyze_prints_tables) {
  EXPECT_EQ(output_of(live_loop), R"(g: consistent, no deadlock, 5 firings in an iteration

actor  phases  repetitions
a           1            3
b           1            2

edge  from  to  delay  tokens/iteration  capacity
e     a     b       0                 6         4
f     b     a       4                 6         4
)");
}

TEST_F(command, dataflow_analyze_chooses_a_graph_and_keeps_its_names_from_the_terminal) {
  write_output(scratch / "two.dif", "sdf first { topology { nodes = \"\x1b[2J\"; } }"
                                    "sdf second { topology { nodes = b; } }");
  EXPECT_THAT(output_of("earth dataflow analyze two.dif --graph first"), HasSubstr("\\x1b[2J"));
}

TEST_F(command, dataflow_analyze_answers_a_mistake_with_one_line) {
  expect_refusal(analyze_loop_with(""), R"(<stdin>: edge "f": inconsistent rates)");
  expect_refusal(analyze_loop_with("consumption { e = 3; f = 2; } delay { f = 3; }"),
                 R"(<stdin>: cycle "a" -> "b" -> "a": deadlock)");
  expect_refusal("echo 'sdf g ;' | earth dataflow analyze -", "<stdin>: line 1, column 7");
  expect_refusal("earth dataflow analyze", "FILE");
  expect_refusal("earth dataflow", "subcommand");
}

TEST_F(command, dataflow_analyze_has_an_example_that_runs) {
  const std::string help = output_of("earth dataflow analyze --help");
  EXPECT_THAT(output_of("set -e" + help.substr(help.find('\n', help.find("Example")))),
              HasSubstr("resample: consistent"));
}

} // namespace
} // namespace earth
