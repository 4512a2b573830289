#include "tests/testbed/command_fixture.h"

#include <sched.h>

namespace earth {
namespace {

using nlohmann::json;

TEST_F(command, calibrate_prints_a_machine_file) {
  const json file = json::parse(run("EARTH_EUS=2 earth calibrate").out);
  EXPECT_EQ(file.at("version"), 1);
  EXPECT_EQ(file.at("eus"), 2);
  for (const char *key : {"switch_cost", "move_cost", "launch_cost", "cycle_ns"})
    EXPECT_GT(file.at(key), 0) << key;
}

// On one core the second EU seldom comes in time, but the kernel may let it.
TEST_F(command, calibrate_says_when_no_second_eu_came) {
  const outcome result =
      run("EARTH_EUS=2 taskset -c " + std::to_string(sched_getcpu()) + " earth calibrate");
  const json file = json::parse(result.out);
  const double cycles = std::max(file.at("move_cost"), file.at("launch_cost"));
  const bool came_late = cycles * file.at("cycle_ns").get<double>() > 499'999;
  EXPECT_EQ(result.err.find("calibrate again on an idle machine") != std::string::npos, came_late);
}

TEST_F(command, calibrate_writes_a_file_that_partition_and_run_read) {
  EXPECT_THAT(output_of("EARTH_EUS=1 earth calibrate -o m.json"),
              testing::ContainsRegex("move cost +0 cycles"));
  const json switch_cost = json_of("cat m.json").at("switch_cost");
  for (const std::string subcommand : {"partition", "run"}) {
    const json report = json_of("earth " + subcommand + " g.json --machine m.json --json");
    EXPECT_EQ(report.at("machine").at("switch_cost"), switch_cost);
  }
}

TEST_F(command, calibrate_refuses_a_launcher_that_is_not_there) {
  expect_refusal("earth calibrate --launcher ' '", "--launcher: expected a command");
  expect_refusal("earth calibrate --launcher 'no-mpirun -n 2'", R"(no "no-mpirun" on the PATH)");
}

} // namespace
} // namespace earth
