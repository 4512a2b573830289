#include "tests/partitioner/dataflow/graph/flows.h"
#include "tests/partitioner/dataflow/graph/whole_analysis.h"

#include <random>

namespace earth::dataflow {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using kind = value::kind;

std::string seed(const std::string &name) { return read_input(EARTH_DIF_SEEDS "/" + name).text; }

std::string pair_with(const std::string &blocks) {
  return "sdf g { topology { nodes = a, b; edges = e(a, b); }\n" + blocks + " }";
}

TEST(dif, reads_rates_phases_delays_and_ports) {
  EXPECT_THAT(edges_of(flow_of(seed("cycles.dif"))),
              ElementsAre("ab: a.0 2,0,1 -> b.0 1", "bc: b.0 2 -> c.1 3",
                          "ca: c.1 3 -> a.0 2,2,2 +6", "ac: a.1 2,2,2 -> c.0 3",
                          "bb: b.0 1 -> b.0 1 +1", "out: c.0 1 -> 04.0 7",
                          "copy: c.0 1 -> 04.1 7"));
}

TEST(dif, sets_apart_the_attributes_that_it_knows) {
  const graph flow = flow_of(seed("cycles.dif"));
  EXPECT_THAT(flow.actors[0].cpu_time, ElementsAre(1.5, 2, 3));
  EXPECT_THAT(flow.actors[1].cpu_time, ElementsAre(3));
  EXPECT_FALSE(flow.actors[0].is_stateful);
  EXPECT_TRUE(flow.actors[1].is_stateful);
  const actor &mixer = flow.actors[2];
  EXPECT_EQ(mixer.computation, "mixer");
  EXPECT_TRUE(mixer.is_stateful);
  EXPECT_THAT(mixer.gpu_time, ElementsAre(1000));
  ASSERT_EQ(mixer.attributes.size(), 2);
  EXPECT_EQ(mixer.attributes[0].assigned.items.at(1).items.at(0), (value{kind::integer, "3"}));
  EXPECT_EQ(mixer.attributes[1].assigned, (value{kind::word, "http://example.org:80/x"}));
  EXPECT_EQ(flow.parameters.at(1).preset, (value{kind::real, "0.5"}));
  EXPECT_FALSE(flow.parameters.at(2).preset);
}

TEST(dif, tells_the_kinds_of_value) {
  const std::pair<std::string, value> cases[] = {
      {"-7", {kind::integer, "-7"}},
      {"1e-3// comment\n", {kind::real, "1e-3"}},
      {"false", {kind::truth, "false"}},
      {"127.0.0.1", {kind::word, "127.0.0.1"}},
      {"nan", {kind::word, "nan"}},
      {"../in-1.mp4", {kind::word, "../in-1.mp4"}},
      {R"("e")", {kind::text, "e"}},
      {R"("\"\\\n\d // ;")", {kind::text, "\"\\\n\\d // ;"}},
      {"{}", {kind::list}}};
  for (const auto &[text, expected] : cases)
    EXPECT_EQ(
        flow_of(pair_with("actor a { x = " + text + "; }")).actors[0].attributes.at(0).assigned,
        expected)
        << text;
}

TEST(dif, repeats_lists_to_a_common_number_of_phases) {
  const graph flow = flow_of(pair_with("production { e = 1, 0; } actor a { time = [1, 2, 3]; }"));
  EXPECT_THAT(edges_of(flow), ElementsAre("e: a.0 1,0,1,0,1,0 -> b.0 1"));
  EXPECT_THAT(flow.actors[0].cpu_time, ElementsAre(1, 2, 3, 1, 2, 3));
}

TEST(dif, flattens_subgraphs_and_passes_their_parameters) {
  const graph flow = flow_of(seed("hierarchy.dif"), "chain");
  EXPECT_THAT(
      edges_of(flow),
      ElementsAre("first.middle: first.up.0 3 -> first.down.0 1",
                  "second.core.middle: second.core.up.0 7 -> second.core.down.0 1",
                  "a: source.0 1 -> first.up.0 5", "b: first.down.0 1 -> second.core.up.0 5",
                  "c: second.core.down.0 1 -> sink.0 1", "d: second.core.down.0 1 -> sink.1 1"));
  EXPECT_EQ(flow.actors[2].attributes.at(0).assigned.spelling, "n");
  EXPECT_EQ(flow.actors[4].attributes.at(0).assigned.spelling, "second.core.factor");
  EXPECT_EQ(flow.parameters.at(1).name, "second.core.factor");
}

TEST(dif, takes_the_last_unused_graph_with_what_it_inherits) {
  const graph flow = flow_of(seed("hierarchy.dif"));
  EXPECT_EQ(flow.name, "faster");
  EXPECT_EQ(edges_of(flow).at(0), "first.middle: first.up.0 10 -> first.down.0 1");
  EXPECT_EQ(flow_of("sdf h { basedon { g; } }" + pair_with("")).name, "h");
  EXPECT_THAT(edges_of(flow_of(seed("hierarchy.dif"), "filter")),
              ElementsAre("middle: up.0 2 -> down.0 1"));
  EXPECT_EQ(refusal_to_read(pair_with(""), "h"), R"(f: no graph is called "h"; the file has "g")");
}

TEST(dif, reads_a_file_as_windows_saves_it) {
  std::string saved = "\xEF\xBB\xBF";
  for (const char byte : seed("cycles.dif"))
    saved += byte == '\n' ? "\r\n" : std::string(1, byte);
  EXPECT_EQ(edges_of(flow_of(saved)), edges_of(flow_of(seed("cycles.dif"))));
}

TEST(dif, names_the_line_the_column_and_the_cause) {
  const std::pair<std::string, std::string> mistakes[] = {
      {"delay { e = 1 }", R"(15: expected ";", found "}")"},
      {"dealy { }", "1: expected topology, production"},
      {"/* delay", "1: this comment is never closed"},
      {"delay { x = 1; }", R"(9: no edge is called "x")"},
      {"delay { e = -1; }", "13: expected a whole number"},
      {"delay { e = 1; e = 2; }", R"(16: the delay of "e" is given twice)"},
      {"delay { e = 9223372036854775808; }", "13: the number \"9223372036854775808\" overflows"},
      {"delay { e = n; } parameter { n; }", R"(13: the parameter "n" has no value)"},
      {"production { e = 1.5; }", "18: expected a whole number"},
      {"production { e = [0, 0]; }", "18: the rate is 0 in every phase"},
      {"production { e = [1; 2]; }", "18: expected a single value"},
      {"production { e = 100001*1; }", "18: more phases than the limit"},
      {"topology { nodes = a; }", R"(20: the node "a" is given twice)"},
      {"topology { edges = f(a, z); }", R"(25: no node is called "z")"},
      {"actor z { }", R"(7: no node is called "z")"},
      {"actor a { x = \"y; }", "15: this string is not closed"},
      {"actor a { x = \u201cy\u201d; }", "15: expected a value, found a curly quotation mark"},
      {"actor a { x = caf\xe9; }", "15: not UTF-8"},
      {"actor a { time = fast; }", "18: expected a time"},
      {"actor a { stateful = 2; }", "22: expected true or false"},
      {"actor a { x = e; y = e; }", R"(22: "e" is already bound)"},
      {"actor b { x = e, e; }", R"(15: "e" is an input)"},
      {"actor a { x = " + std::string(100, '['), "79: lists are nested deeper"},
      {"basedon { h; }", R"(11: no graph is called "h")"},
      {"basedon { g; }", R"(11: the graph "g" is based on itself)"},
      {"refinement { g = a; }", R"(14: the graph "g" contains itself)"}};
  for (const auto &[blocks, cause] : mistakes)
    EXPECT_THAT(refusal_to_read(pair_with(blocks)), HasSubstr("f: line 2, column " + cause));
  EXPECT_EQ(refusal_to_read(""), "f: line 1, column 1: the file is empty");
  EXPECT_THAT(refusal_to_read(pair_with("parameter { e = 2; } actor a { factor = e; }")),
              HasSubstr("both an edge and a parameter"));
  EXPECT_THAT(refusal_to_read("sdf g { }"), HasSubstr("no actors"));
  EXPECT_THAT(refusal_to_read(pair_with(
                  "topology { edges = f(a, b); } actor a { x = e, f; } production { f = 2; }")),
              HasSubstr(R"(edge "f": it shares a port with "e")"));
}

TEST(dif, refuses_a_refinement_that_does_not_fit) {
  const std::string inner = "sdf s { topology { nodes = x; } interface { inputs = i : x; } }";
  const std::pair<std::string, std::string> mistakes[] = {
      {"s = b;", R"(the port "i" is not connected)"},
      {"s = b; j : e;", R"(no port "j")"},
      {"s = a; i : e;", R"("e" does not end at "a")"},
      {"s = b; i : e; n = 1;", R"(no parameter "n")"},
      {"s = b; i : e; } topology { edges = f(a, b);", R"("f" reaches no actor)"},
      {R"(s = b; i : e; } topology { nodes = b.x;)", "two have this name"}};
  for (const auto &[statements, cause] : mistakes)
    EXPECT_THAT(refusal_to_read(pair_with("refinement { " + statements + " }").insert(0, inner)),
                HasSubstr(cause));
}

TEST(dif, refuses_subgraphs_that_double_at_every_level) {
  std::string text = "sdf g0 { topology { nodes = x; } }";
  for (int level = 0; level < 60; ++level) {
    text += "sdf g" + std::to_string(level + 1) + " { topology { nodes = a, b; }";
    for (const char *node : {"a", "b"})
      text += "refinement { g" + std::to_string(level) + " = " + node + "; }";
    text += "}";
  }
  EXPECT_THAT(refusal_to_read(text), HasSubstr("than the limit"));
}

TEST(dif, survives_mutations) {
  std::mt19937 random(1);
  const std::string pieces[] = {
      "0", "9",  "4294967296", "9223372036854775807", ";", ",", "{", "}", "[", "\"", "*",
      ":", "/*", "\xff"};
  const std::string originals[] = {seed("cycles.dif"), seed("hierarchy.dif")};
  int accepted = 0;
  for (int trial = 0; trial < 4000; ++trial) {
    std::string text = originals[trial % 2];
    for (int edit = 0; edit <= trial % 3; ++edit) {
      const std::size_t from = random() % text.size();
      const std::string piece =
          random() % 2 == 0 ? pieces[from % std::size(pieces)] : text.substr(from, from % 20);
      const std::size_t at = random() % text.size();
      text.replace(at, random() % 3, piece);
    }
    ASSERT_NO_THROW(accepted += analyse_or_refuse(text)) << text;
  }
  EXPECT_GT(accepted, 50);
  EXPECT_LT(accepted, 2000);
}

} // namespace
} // namespace earth::dataflow
