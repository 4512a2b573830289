#include "applications.h"
#include "dataflow/vectorize.h"

namespace earth::dataflow {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

const char *const feedback =
    "topology { nodes = in, a, b, out; edges = e1(in, a), e2(a, b), back(b, a), e3(b, out); }"
    "delay { back = 8; }";

TEST(vectorize, keeps_chains_together) {
  const application given =
      application_of("topology { nodes = a1, b1, s, a2, b2;"
                     "edges = e1(s, a1), e2(s, b1), e3(a1, a2), e4(b1, b2); }");
  EXPECT_THAT(vectorize(given, 1).task_of_actor, ElementsAre(1, 3, 0, 2, 4));
}

TEST(vectorize, lets_a_delay_of_a_block_break_a_cycle) {
  const task_graph tasks = vectorize(application_of(feedback), 4);
  EXPECT_EQ(tasks.tasks.size(), 4);
  EXPECT_EQ(tasks.edges[2].lag, 2);
  EXPECT_THAT(tasks.notes, testing::IsEmpty());
  EXPECT_EQ(vectorize(application_of(feedback), 8).tasks.size(), 4);
}

TEST(vectorize, says_which_edge_makes_a_loop_one_task) {
  const task_graph tasks = vectorize(application_of(feedback), 9);
  EXPECT_THAT(tasks.task_of_actor, ElementsAre(0, 1, 1, 2));
  EXPECT_FALSE(tasks.tasks[1].is_data_parallel);
  EXPECT_THAT(tasks.notes, ElementsAre(HasSubstr("\"a\", \"b\" take turns on one core, since edge "
                                                 "\"back\" has a delay of 8 where a block has 9")));
}

TEST(vectorize, says_that_state_keeps_firings_in_order) {
  const task_graph tasks = vectorize(
      application_of("topology { nodes = a, b; edges = e(a, b), own(b, b); } delay { own = 1; }"),
      100);
  EXPECT_TRUE(tasks.tasks[0].is_data_parallel);
  EXPECT_FALSE(tasks.tasks[1].is_data_parallel);
  EXPECT_THAT(tasks.notes, ElementsAre(HasSubstr("the firings of \"b\" run in order")));
}

TEST(vectorize, refuses_a_block_that_no_memory_holds) {
  const application given = application_of(
      "topology { nodes = a, b; edges = e(a, b); } production { e = 1099511627776; }");
  EXPECT_THAT([&] { vectorize(given, 1 << 30); },
              is_refused_with("edge \"e\": at degree 1073741824"));
  EXPECT_EQ(degree_for_blocks_of(given, 4096), 1);
}

} // namespace
} // namespace earth::dataflow
