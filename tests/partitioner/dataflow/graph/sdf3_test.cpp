#include "tests/partitioner/dataflow/graph/flows.h"

#include <sstream>

namespace earth::dataflow {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

const std::string sample = R"(<?xml version="1.0"?>
<sdf3 type="csdf"><applicationGraph name="app"><csdf name="g">
  <actor name="a&amp;b" type="Split">
    <port name="back" type="in" rate="1"/><port name="state" type="out" rate="1"/>
    <port name="first" type="out" rate="0, 2*3"/><port name="second" type="out" rate="2"/>
  </actor>
  <actor name="c"><port name="x" type="in" rate="3"/><port name="y" type="in" rate="3"/></actor>
  <channel name="e" srcActor="a&amp;b" srcPort="second" dstActor="c" dstPort="x"/>
  <channel name="f" srcActor="a&amp;b" srcPort="first" dstActor="c" dstPort="y"/>
  <channel name="s" srcActor="a&amp;b" srcPort="state" dstActor="a&amp;b" dstPort="back"
           initialTokens="1"/>
</csdf><csdfProperties><actorProperties actor="a&amp;b">
  <processor type="dsp"><executionTime time="1"/></processor>
  <processor type="bigGPU" default="true"><executionTime time="0.5"/></processor>
  <processor type="arm" default="true"><executionTime time="2*7,8"/></processor>
  <processor type="encoder" default="true"><executionTime time="4"/></processor>
</actorProperties></csdfProperties></applicationGraph></sdf3>)";

TEST(sdf3, reads_phases_ports_and_times) {
  const graph flow = flow_of("\xEF\xBB\xBF" + sample);
  EXPECT_THAT(edges_of(flow), ElementsAre("e: a&b.1 2,2,2 -> c.0 3", "f: a&b.0 0,3,3 -> c.1 3",
                                          "s: a&b.0 1,1,1 -> a&b.0 1,1,1 +1"));
  EXPECT_EQ(flow.name, "g");
  EXPECT_EQ(flow.actors[0].computation, "Split");
  EXPECT_TRUE(flow.actors[0].is_stateful);
  EXPECT_THAT(flow.actors[0].cpu_time, ElementsAre(7, 7, 8));
  EXPECT_THAT(flow.actors[0].gpu_time, ElementsAre(0.5, 0.5, 0.5));
  EXPECT_TRUE(flow.actors[1].cpu_time.empty());
}

TEST(sdf3, names_the_line_the_column_and_the_cause) {
  const std::array<std::string, 3> mistakes[] = {
      {"</actor>", "</actors>", "line 6, column 5: not well-formed XML"},
      {"0, 2*3", "0,,3", "line 5, column 5: expected a whole number"},
      {R"( rate="1")", "", "line 4, column 5: <port> lacks the attribute rate"},
      {R"(type="in")", R"(type="both")", "line 4, column 5: expected the port type"},
      {R"(name="c")", R"(name="a&amp;b")",
       R"(line 7, column 3: the actor "a&b" is declared twice)"},
      {R"(dstActor="c")", R"(dstActor="z")", R"(line 8, column 3: no actor is called "z")"},
      {R"(srcPort="second")", R"(srcPort="back")", R"(has no output port "back")"},
      {R"(dstPort="y")", R"(dstPort="x")", "line 9, column 3: another channel ends at"},
      {R"(Tokens="1")", R"(Tokens="-1")", "line 10, column 3: expected a whole number"},
      {"0.5", "-1", "line 14, column 43: the cost -1 is negative"}};
  for (const auto &[right, wrong, cause] : mistakes)
    EXPECT_THAT(
        refusal_to_read(std::string(sample).replace(sample.find(right), right.size(), wrong)),
        HasSubstr(cause));
  EXPECT_THAT(refusal_to_read("<html/>"), HasSubstr("expected the element <sdf3>"));
  EXPECT_THAT(refusal_to_read("<sdf3/>"), HasSubstr("expected <applicationGraph>"));
  EXPECT_THAT(refusal_to_read(sample, "other"), HasSubstr(R"(no graph is called "other")"));
}

// The file's row of repetitions.csv.
std::string row_for(const graph &flow, const std::string &file, const counts &repetitions) {
  std::ostringstream row;
  row << file << ',' << flow.actors.size() << ',' << flow.edges.size() << ','
      << std::ranges::max(flow.actors, {}, &actor::phases).phases << ',' << sum_of(repetitions);
  for (std::size_t i = 0; i < repetitions.size(); ++i)
    row << (i == 0 ? ',' : ' ') << flow.actors[i].name << '=' << repetitions[i];
  return row.str();
}

TEST(samples, of_other_tools_are_live_and_have_the_known_repetitions) {
  const std::filesystem::path folder = EARTH_DATAFLOW_SAMPLES;
  if (!exists(folder))
    GTEST_SKIP() << "there is no " << folder;
  std::istringstream table(read_input(folder / "repetitions.csv").text);
  std::vector<std::string> expected;
  for (std::string row; std::getline(table, row);)
    expected.push_back(row.substr(0, row.find('\r')));
  std::vector<std::string> found = {expected.at(0)};
  for (const auto &entry : std::filesystem::directory_iterator(folder)) {
    const std::filesystem::path &path = entry.path();
    if (path.extension() != ".xml" && path.extension() != ".df")
      continue;
    const graph flow = parse_graph(read_input(path));
    const counts repetitions = repetitions_of(flow);
    check_liveness(flow, repetitions);
    for (const buffer_size &buffer : buffer_sizes_of(flow, repetitions))
      EXPECT_FALSE(buffer.is_fallback) << path;
    if (path.extension() == ".xml")
      found.push_back(row_for(flow, path.filename(), repetitions));
  }
  EXPECT_THAT(found, testing::UnorderedElementsAreArray(expected));
}

} // namespace
} // namespace earth::dataflow
