#include "tests/testbed/command_fixture.h"

namespace earth {
namespace {

using nlohmann::json;
using testing::HasSubstr;

class cosched_experiment : public command {
protected:
  cosched_experiment() { write_output(scratch / "s.csv", "kind,x,y\nx,1,0\ny,0,0\n"); }

  const std::string line = "earth cosched-experiment --speeds s.csv --instances 2 ";
};

TEST_F(cosched_experiment, finds_the_gains_of_three_equal_tasks) {
  // In sequence they take 3, in pairs 2, and with one preemption 1.5.
  write_output(scratch / "s.csv", "kind,x\nx,1\n");
  const json found = json_of(line + "--tasks 3 --json");
  const json &uniform = found["cells"][0];
  EXPECT_NEAR(uniform["pairing_gain"]["mean"], 1.0 / 3, 1e-9);
  EXPECT_NEAR(uniform["preemption_gain"]["mean"], 0.25, 1e-9);
  EXPECT_NEAR(uniform["preempted"]["mean"], 1.0 / 3, 1e-9);
  EXPECT_NEAR(uniform["max_pair_alone"]["mean"], 0.5, 1e-9);
  EXPECT_LT(uniform["costly_preemption_gain"]["mean"], 0.24);
  EXPECT_NEAR(found["tables"][0]["best_gain"], 0.5, 1e-9);
}

TEST_F(cosched_experiment, weighs_kinds_by_the_inverse_of_their_durations) {
  // Only x pairs. It is nearly all of the weighted tasks, and nearly none of the uniform work.
  write_output(scratch / "d.csv", "kind,time\nx,1\ny,1e9\n");
  const json found = json_of(line + "--tasks 20 --durations d.csv --json");
  EXPECT_NEAR(found["cells"][0]["pairing_gain"]["mean"], 0, 1e-6);
  EXPECT_NEAR(found["cells"][1]["pairing_gain"]["mean"], 0.5, 1e-6);
  EXPECT_NEAR(found["tables"][0]["can_share"], 1.0 / 3, 1e-9);
  write_output(scratch / "d.csv", "kind,time\nx,1\n");
  expect_refusal(line + "--durations d.csv", "d.csv: no row gives the time of the kind \"y\"");
}

TEST_F(cosched_experiment, depends_on_the_seed_and_not_on_the_jobs) {
  const auto cells = [&](const char *flags) {
    return json_of(line + "--tasks 10 --json " + flags)["cells"];
  };
  EXPECT_EQ(cells("-j 1"), cells("-j 3"));
  EXPECT_NE(cells("--seed 1"), cells("--seed 2"));
}

TEST_F(cosched_experiment, sets_the_figures_beside_the_papers) {
  const std::string text = output_of(line + "--tasks 5,10 --report r.html");
  const std::string page = read_input(scratch / "r.html").text;
  for (const char *part :
       {"simulation, on other measurements", "(20-30%)", "(10-12%)", "(5-10%)"}) {
    EXPECT_THAT(text, HasSubstr(part));
    EXPECT_THAT(page, HasSubstr(part));
  }
  EXPECT_THAT(page, HasSubstr("caterpillar-split at 20% cost"));
  EXPECT_THAT(page, HasSubstr("GPU 0, B"));
}

TEST_F(cosched_experiment, gains_on_measured_speeds) {
  if (!std::filesystem::exists(EARTH_GPU_PAIRS "/speeds-v100.csv"))
    GTEST_SKIP() << "no tables in " EARTH_GPU_PAIRS;
  const json found = json_of("earth cosched-experiment --tasks 50 --instances 2 --json "
                             "--speeds '" EARTH_GPU_PAIRS "/speeds-v100.csv'");
  ASSERT_EQ(found["cells"].size(), 3);
  for (const json &cell : found["cells"]) {
    EXPECT_GT(cell["pairing_gain"]["mean"], 0.1);
    EXPECT_GT(cell["preemption_gain"]["mean"], 0);
    EXPECT_GE(cell["preemption_gain"]["mean"].get<double>() + 1e-9,
              cell["edge_breaking_gain"]["mean"]);
  }
}

} // namespace
} // namespace earth
