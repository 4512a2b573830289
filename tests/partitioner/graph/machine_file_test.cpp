#include "graph/machine_file.h"
#include "tests/partitioner/graph/fixtures.h"

namespace earth {
namespace {

machine parse(const std::string &text) { return parse_machine_file({"m.json", text}); }

std::string refusal(const std::string &text) {
  return refusal_of([&] { parse(text); });
}

TEST(machines, are_the_papers_five_and_the_host) {
  EXPECT_THAT(named_machines(), testing::ElementsAre(machine{"dual", 1, 36}, machine{"spn", 2, 16},
                                                     machine{"su", 1, 2}, machine{"smp", 4, 16},
                                                     machine{"scmp", 8, 10},
                                                     machine{"host", 8, 100, 1500, 20000, true}));
}

TEST(machine_file, reads_every_field) {
  EXPECT_EQ(parse(R"({"version": 1, "name": "box", "eus": 3, "switch_cost": 1.5, "move_cost": 20,
                      "launch_cost": 300, "unpredictable_latency": true, "note": []})"),
            (machine{"box", 3, 1.5, 20, 300, true}));
}

TEST(machine_file, defaults_to_the_papers_model) {
  EXPECT_EQ(parse("\xEF\xBB\xBF{\"eus\": 2.0,\r\n\"switch_cost\": 16}"),
            (machine{"m.json", 2, 16}));
}

TEST(machine_file, refuses_bad_values) {
  EXPECT_EQ(refusal(R"({"eus": 2})"), R"(m.json: top level: "switch_cost" is missing)");
  for (const std::string eus : {"0", "-1", "2.5", "4097", "\"2\""})
    EXPECT_EQ(refusal(R"({"switch_cost": 1, "eus": )" + eus + "}"),
              "m.json: eus: expected an integer from 1 to 4096, found " + eus);
  EXPECT_EQ(refusal(R"({"eus": 1, "switch_cost": 1, "move_cost": -5})"),
            "m.json: move_cost: the cost -5 is negative");
  EXPECT_EQ(refusal(R"({"eus": 1, "switch_cost": 1, "unpredictable_latency": 1})"),
            "m.json: unpredictable_latency: expected true or false, found 1");
  EXPECT_THAT(refusal(R"({"version": 2})"), testing::HasSubstr("newer"));
}

TEST(machine_file, reads_a_network) {
  const std::string start = R"({"eus": 2, "switch_cost": 16, "node_count": )";
  EXPECT_EQ(parse(start + R"(64, "message_cost": 5e4})"),
            (machine{"m.json", 2, 16, 0, 0, false, 64, 5e4}));
  EXPECT_EQ(refusal(start + "64}"), R"(m.json: top level: "message_cost" is missing)");
  EXPECT_EQ(refusal(start + R"(0, "message_cost": 1})"),
            "m.json: node_count: expected an integer from 1 to 4096, found 0");
}

TEST(machine_file, is_tried_when_no_machine_has_the_name) {
  const scratch_directory scratch;
  write_output(scratch / "smp", R"({"eus": 5, "switch_cost": 0})");
  EXPECT_EQ(resolve_machine("smp").eus, 4U);
  EXPECT_EQ(resolve_machine(scratch / "smp").eus, 5U);
  EXPECT_EQ(refusal_of([] { resolve_machine("smq"); }),
            "smq: neither a machine (dual, spn, su, smp, scmp, host) nor a file");
}

} // namespace
} // namespace earth
