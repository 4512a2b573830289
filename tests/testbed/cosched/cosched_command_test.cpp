#include "tests/testbed/command_fixture.h"

namespace earth {
namespace {

using nlohmann::json;
using testing::HasSubstr;

// Together for 5, a does its 4 and b does 2.5; b does its other 3.5 alone.
constexpr const char *clean_speeds = "kind,x,y\nx,0.5,0.8\ny,0.5,0\n";
constexpr const char *clean_times = "task,kind,time\na,x,4\nb,y,6\n";

class cosched_command : public command {
protected:
  [[nodiscard]] std::string with(const std::string &speeds, const std::string &times) const {
    write_output(scratch / "s.csv", speeds);
    write_output(scratch / "t.csv", times);
    return "earth cosched --speeds s.csv --times t.csv ";
  }

  [[nodiscard]] double work_of(const std::string &times, const std::string &flags = "") const {
    return json_of(with(clean_speeds, times) + "--json " + flags)["sequential"];
  }
};

TEST_F(cosched_command, reads_a_cell_as_the_speed_of_its_row) {
  const json plan = json_of(with(clean_speeds, clean_times) + "--json");
  EXPECT_EQ(plan["method"], "caterpillar-split");
  EXPECT_NEAR(plan["makespan"], 8.5, 1e-9);
  EXPECT_NEAR(plan["lower_bound"], 8.5, 1e-9);
  EXPECT_EQ(plan["sequential"], 10);
  EXPECT_EQ(plan["preemptions"], 0);
  ASSERT_EQ(plan["slices"].size(), 2);
  for (const json &slice : plan["slices"])
    EXPECT_NEAR(slice["duration"], slice["tasks"].size() == 2 ? 5 : 3.5, 1e-9);
  EXPECT_EQ(plan["slices"][1]["start"], plan["slices"][0]["duration"]);
  EXPECT_THAT(output_of(with(clean_speeds, clean_times)), HasSubstr("15.0%"));
}

TEST_F(cosched_command, never_pairs_tasks_that_cannot_share) {
  for (const std::string method :
       {"sequential", "max-pair", "caterpillar-split", "edge-breaking"}) {
    const json plan = json_of(with("k,x,y\nx,0,1\ny,0,0\n", "task,kind,time\na,x,1\nb,y,2\nc,y,3") +
                              "--json --method " + method);
    EXPECT_NEAR(plan["makespan"], 6, 1e-9) << method;
    for (const json &slice : plan["slices"])
      EXPECT_EQ(slice["tasks"].size(), 1) << method;
  }
}

TEST_F(cosched_command, takes_gpus_arrivals_and_no_tasks) {
  const json spread = json_of(with(clean_speeds, clean_times) + "--json --gpus 2");
  EXPECT_NEAR(spread["makespan"], 6, 1e-9);
  EXPECT_EQ(spread["slices"].back()["gpu"], 1);
  EXPECT_EQ(work_of("task,kind,time,Arrival\na,x,4,\nb,y,6,20\n"), 26);
  EXPECT_EQ(json_of(with(clean_speeds, "task,kind,time\n") + "--json --report r.html")["slices"],
            json::array());
}

TEST_F(cosched_command, draws_two_lanes_and_marks_a_preempted_task) {
  // The best schedule is a cycle of three pairs, which takes one preemption.
  const std::string line = with("k,x\nx,1\n", "task,kind,time\n<a>,x,2\nb,x,2\nc,x,2\n");
  const std::string page = output_of(line + "--report -");
  EXPECT_THAT(page, HasSubstr("GPU 0, B"));
  EXPECT_THAT(page, HasSubstr("&lt;a&gt;: "));
  EXPECT_THAT(page, testing::Not(HasSubstr("<a>")));
  EXPECT_THAT(page, HasSubstr(": piece of a preempted task, 2 to 3"));
  EXPECT_THAT(page, HasSubstr(": task, 1 to 3"));
  EXPECT_GT(json_of(line + "--json --preemption-cost 0.5")["makespan"], 3.1);
}

TEST_F(cosched_command, reads_tables_as_spreadsheets_save_them) {
  const std::string expected = output_of(with(clean_speeds, clean_times) + "--json");
  for (const char *speeds :
       {"\xEF\xBB\xBF;x;y\r\nx;0,5;0,8\r\n;;\r\n\r\ny;0,5;0\r\n",
        "\"\",\"x\",\"y\"\r\"x\",\"0,5\",\"0,8\"\r\"y\",\"0,5\",\"0\"",
        "\tx\ty\t\nx\t.5\t8E-1\t\ny\t0.5\t0\t\n", "kind, y, x\ny, 0, 0.5\nx, 0.8, 0.5\n",
        "kind,x,y\ny,0.5,0\nx,0.5,0.8\n", "Speeds, May\n\n,,x,y\n,x,0.5,0.8\n,y,0.5,0\n"})
    EXPECT_EQ(output_of(with(speeds, clean_times) + "--json"), expected) << speeds;
  for (const char *times : {"\xEF\xBB\xBFTime;KIND;Task\r\n4,0;x;a\r\n;;\r\n6;y;b\r\n",
                            "sep=;\ntask;kind;time;notes, if any\na;x;4;\"one\ntwo\"\nb;y;6\n",
                            ",task,kind,time,,\n0,a,x,4,,\n1,b,y,6,,\n"})
    EXPECT_EQ(output_of(with(clean_speeds, times) + "--json"), expected) << times;
}

TEST_F(cosched_command, tells_numbered_kinds_from_decimal_commas) {
  const std::string line = with(";1;2\n1;0,2;0,8\n2;0,5;0\n", "task;kind;time\na;1;4\nb;2;6\n");
  EXPECT_NEAR(json_of(line + "--json")["makespan"], 8.5, 1e-9);
}

TEST_F(cosched_command, reads_an_ambiguous_number_as_its_table_shows) {
  EXPECT_EQ(work_of("task,kind,time\na,x,1.250\n"), 1.25);
  EXPECT_EQ(work_of("task;kind;time\na;x;1,250\nb;x;0,5\n"), 1.75);
  EXPECT_EQ(work_of("task;kind;time\na;x;1.250\nb;x;1.000,5\n"), 2250.5);
  EXPECT_EQ(work_of("task,kind,time\na,x,\"1,250\"\nb,x,\"1,000,000\"\n"), 1001250);
  EXPECT_EQ(work_of("task;kind;time\na;x;1,250\n", "--decimal-mark point"), 1250);
  EXPECT_EQ(work_of("task;kind;time\na;x;1,250\n", "--decimal-mark comma"), 1.25);
  for (const char *times : {"task;kind;time\na;x;1,250\n", "task,kind,time\na,x,\"1,250\"\n",
                            "task;kind;time\na;x;1.250\nb;x;0,5\n"})
    expect_refusal(with(clean_speeds, times), "250\" is ambiguous");
}

TEST_F(cosched_command, refuses_wrong_speeds_with_their_row_and_column) {
  const std::pair<const char *, const char *> mistakes[] = {
      {"k,x,y\r\n\r\nx,1,-1\r\ny,1,1\r\n", "s.csv: row 3, column 3: the speed \"-1\" is negative"},
      {"k,x,y\nx,1\ny,1,1\n", "row 2, column 3: the row has 2 cells and the header has 3"},
      {"k,x,y\nx,1,1\ny,1,0,5\n", "row 3, column 4: the row has 4 cells"},
      {"k,x,y\nx,1,1,1,1\ny,1,1\n", "row 2, column 5: the row has 5 cells"},
      {"k,x,y\nx,,1\ny,1,1\n", "row 2, column 2: the speed is missing"},
      {"k,x,y\nx,nan,1\ny,1,1\n", "row 2, column 2: expected the speed as a number"},
      {"k;x;y\nz;0,5;0,5\ny;1;1\n", "row 2, column 1: unknown kind \"z\""},
      {"k,x,y\nx,1,1\n", "row 1, column 3: the table is not square"},
      {"k,x,x\nx,1,1\n", "row 1, column 3: the kind \"x\" is also in column 2"},
      {"k,x,y\nx,1,1\nx,1,1\n", "row 3, column 1: the kind \"x\" is also in row 2"},
      {"k,x,y\nx,\"1,1\ny,1,1\n", "row 2, column 2: the quotation mark"},
      {"k,x,\xE9\nx,1,1\n", "row 1, column 3: the name is not UTF-8"},
      {"\n", "the file is empty"}};
  for (const auto &[speeds, cause] : mistakes)
    expect_refusal(with(speeds, clean_times), cause);
}

TEST_F(cosched_command, refuses_wrong_times_with_their_row_and_column) {
  const std::pair<const char *, const char *> mistakes[] = {
      {"task,kind,time\na,X,1\n", "t.csv: row 2, column 2: unknown kind \"X\": s.csv has \"x\""},
      {"task;kind;time\n\na;x;-0,5\n", "row 3, column 3: the time \"-0,5\" is negative"},
      {"task,kind,time\na,x\n", "row 2, column 3: the time is missing"},
      {"task,kind,time\na,x,1,5\n", "row 2, column 4: the row has 4 cells"},
      {"task,kind,time\na,x,4 ms\n", "row 2, column 3: expected the time as a number"},
      {"task,kind,time\na,x,1.2.3\n", "row 2, column 3: expected the time as a number"},
      {"task,kind,time\na,x,1e19\n", "above the limit"},
      {"task,kind,time\na,x,1\na,y,1\n", "row 3, column 1: the task \"a\" is also in row 2"},
      {"task,kind,ms\na,x,1\n", "row 1: no column is named \"time\""},
      {"a,x,1\ntask,kind,time\nb,x,1\n", "row 1: no column is named \"task\""},
      {"task,kind,time,Time\n", "row 1, column 4: a second column"},
      {"task,kind,time,arrival_time\n", "row 1, column 4: rename"}};
  for (const auto &[times, cause] : mistakes)
    expect_refusal(with(clean_speeds, times), cause);
  expect_refusal(with(clean_speeds, std::string("t\0a\0", 4)), "UTF-16");
  expect_refusal(with(clean_speeds, clean_times) + "--method best", "sequential, max-pair");
  expect_refusal(with(clean_speeds, clean_times) + "--gpus 0", "--gpus");
}

} // namespace
} // namespace earth
