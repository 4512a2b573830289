#include "tests/testbed/command_fixture.h"

namespace earth {
namespace {

using nlohmann::json;
using testing::HasSubstr;

TEST_F(command, has_a_version_and_help_with_examples_that_run) {
  EXPECT_THAT(output_of("earth --version"), testing::MatchesRegex("earth [0-9.]+\n"));
  for (const std::string subcommand :
       {"", "partition", "score", "convert", "gen", "table", "sweep", "report", "run", "calibrate",
        "cosched", "cosched-experiment"}) {
    const std::string help = output_of("earth " + subcommand + " --help");
    const std::size_t heading = help.find("Example");
    ASSERT_NE(heading, std::string::npos) << subcommand;
    EXPECT_EQ(run("set -e" + help.substr(help.find('\n', heading))).status, 0) << help;
  }
}

TEST_F(command, takes_a_file_name_with_a_comma) {
  EXPECT_THAT(output_of("cp g.json a,b.json && earth sweep a,b.json --machine su"),
              HasSubstr("a,b.json"));
}

TEST_F(command, adds_to_the_file_behind_dev_stdout) {
  EXPECT_EQ(output_of("echo before && earth gen -o /dev/stdout && echo after"),
            "before\n" + output_of("earth gen") + "after\n");
}

TEST_F(command, names_the_file_that_is_too_large_for_an_algorithm) {
  for (const std::string subcommand : {"partition", "report", "run"})
    expect_refusal("earth gen --nodes 25 | earth " + subcommand +
                       " - --machine su --algorithm exact",
                   "<stdin>: the graph has 25 nodes, and --algorithm exact takes at most 24");
}

TEST_F(command, says_whether_a_partition_is_proved_optimal) {
  const std::string partition =
      "earth gen --shape hard --eus 2 --nodes 12 --seed 3 | earth partition - --machine spn --json";
  const json exact = json_of(partition + " --algorithm exact");
  EXPECT_EQ(exact["optimal"], true);
  EXPECT_GT(exact["t_end"], exact["t_tight"]);
  EXPECT_EQ(json_of(partition + " --algorithm merge")["optimal"], false);
}

TEST_F(command, answers_a_mistake_with_one_line_and_status_2) {
  const std::pair<const char *, const char *> mistakes[] = {
      {"earth", "subcommand"},
      {"earth draw", "draw"},
      {"earth gen --nodes -1", "--nodes: expected an integer"},
      {"earth gen --remote 25", "--remote: expected a number from 0 to 1"},
      {"earth gen --remote nan", "--remote"},
      {"earth gen --seed 18446744073709551616", "--seed"},
      {"earth gen -o missing/g.json", "missing/g.json: cannot write"},
      {"earth gen >&-", "<stdout>: cannot write"},
      {"earth partition g.json", "give --machine"},
      {"earth partition g.json --eus 2", "--switch-cost"},
      {"earth partition g.json --eus 0 --switch-cost 1", "--eus"},
      {"earth partition g.json --machine smp --eus 2 --switch-cost 1", "excludes"},
      {"earth partition g.json --machine vax", "vax: neither a machine"},
      {"earth partition g.json --machine smp --algorithm magic", "best, affinity"},
      {"earth partition missing.json --machine smp", "missing.json: cannot read"},
      {"echo '{' | earth partition - --machine smp", "<stdin>: line 2, column 1"},
      {"earth table --graphs 0", "--graphs"},
      {"earth table --nodes 10,x", "--nodes"}};
  for (const auto &[line, cause] : mistakes)
    expect_refusal(line, cause);
}

} // namespace
} // namespace earth
