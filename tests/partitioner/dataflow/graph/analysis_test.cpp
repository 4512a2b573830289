#include "tests/partitioner/dataflow/graph/flows.h"

namespace earth::dataflow {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;

struct link_spec {
  char from;
  char to;
  std::uint64_t production;
  std::uint64_t consumption;
  std::uint64_t delay = 0;
};

// The actors are letters from a on, and an edge is called after its ends.
graph flow_with(const std::vector<link_spec> &links) {
  graph flow{"f", "g"};
  for (const link_spec &link : links) {
    const actor_index from = link.from - 'a';
    const actor_index to = link.to - 'a';
    while (flow.actors.size() <= std::max(from, to))
      flow.actors.push_back({{static_cast<char>('a' + flow.actors.size())}});
    flow.edges.push_back(
        {{link.from, link.to}, from, to, {link.production}, {link.consumption}, link.delay});
  }
  return flow;
}

std::string verdict_on(const std::vector<link_spec> &links) {
  const graph flow = flow_with(links);
  return refusal_of([&] { check_liveness(flow, repetitions_of(flow), 1000); });
}

std::vector<buffer_size> buffers_of(const std::vector<link_spec> &links) {
  const graph flow = flow_with(links);
  return buffer_sizes_of(flow, repetitions_of(flow), 1000);
}

counts capacities_of(const std::vector<link_spec> &links) {
  counts capacities;
  for (const buffer_size &buffer : buffers_of(links))
    capacities.push_back(buffer.capacity);
  return capacities;
}

// Primes.
constexpr std::uint64_t p = 1'000'003;
constexpr std::uint64_t q = 1'000'033;
constexpr std::uint64_t r = 1'000'037;

TEST(repetitions, are_least_in_each_unconnected_part) {
  EXPECT_THAT(repetitions_of(flow_with({{'a', 'b', 4, 6}, {'e', 'd', 5, 1}})),
              ElementsAre(3, 2, 1, 5, 1));
}

TEST(repetitions, name_the_first_edge_that_contradicts_those_before) {
  EXPECT_EQ(verdict_on({{'a', 'b', 2, 1}, {'b', 'c', 1, 3}, {'a', 'c', 1, 1}}),
            R"(f: edge "ac": inconsistent rates: "a" produces 1 and "c" consumes 1, but the path )"
            R"(along "ab", "bc" needs the ratio 2:3)");
  EXPECT_THAT(verdict_on({{'a', 'a', 2, 1, 5}}), HasSubstr(R"(edge "aa": inconsistent)"));
}

TEST(repetitions, that_overflow_are_refused) {
  constexpr std::uint64_t big = std::uint64_t{1} << 32;
  EXPECT_THAT(verdict_on({{'a', 'b', big, 1}, {'b', 'c', big, 1}}),
              HasSubstr(R"(actor "c": the repetition counts overflow)"));
  EXPECT_THAT(verdict_on({{'a', 'b', 1, big}, {'a', 'c', 1, big + 1}}),
              HasSubstr(R"(actor "a": the repetition counts overflow)"));
  EXPECT_THAT(verdict_on({{'a', 'b', 1, big}, {'a', 'c', big, 1}}), HasSubstr("counts overflow"));
  EXPECT_THAT(verdict_on({{'a', 'b', big, big + 1}}), HasSubstr(R"(edge "ab": the tokens)"));
  EXPECT_THAT(verdict_on({{'a', 'b', 1, 1, max_count}}), HasSubstr(R"(edge "ab": the tokens)"));
  EXPECT_THAT(repetitions_of(flow_with({{'a', 'b', max_count - 1, 1}})),
              ElementsAre(1, max_count - 1));
}

TEST(liveness, names_the_cycle_and_not_what_waits_behind_it) {
  EXPECT_EQ(verdict_on({{'b', 'a', 1, 1},
                        {'b', 'c', 1, 1},
                        {'d', 'b', 1, 1},
                        {'c', 'd', 1, 1},
                        {'a', 'b', 1, 1, 1}}),
            R"(f: cycle "b" -> "c" -> "d" -> "b": deadlock: too few initial tokens on the edges )"
            R"("bc", "cd", "db")");
  EXPECT_THAT(verdict_on({{'a', 'a', 2, 2, 1}}), HasSubstr(R"(cycle "a" -> "a": deadlock)"));
}

TEST(liveness, shortens_a_long_cycle) {
  std::vector<link_spec> ring = {{'z', 'a', 1, 1}};
  for (char from = 'a'; from < 'z'; ++from)
    ring.push_back({from, static_cast<char>(from + 1), 1, 1});
  EXPECT_THAT(verdict_on(ring), HasSubstr(R"("i" -> (16 more) -> "z": deadlock)"));
}

TEST(liveness, takes_little_effort_for_huge_counts) {
  EXPECT_EQ(verdict_on({{'a', 'b', p, q}, {'b', 'a', q, p, p + q - 1}}), "(accepted)");
  EXPECT_THAT(verdict_on({{'a', 'b', p, q}, {'b', 'a', q, p, p + q - 2}}), HasSubstr("deadlock"));
  EXPECT_EQ(verdict_on({{'a', 'b', p * q, 1},
                        {'b', 'c', 1, 1},
                        {'c', 'b', 1, 1, 1},
                        {'c', 'a', 1, p * q, p * q}}),
            "(accepted)");
  EXPECT_EQ(verdict_on({{'a', 'b', p, q}, {'b', 'c', q, r}, {'c', 'a', r, p, p + q + r}}),
            "(accepted)");
}

TEST(liveness, says_when_it_cannot_tell) {
  EXPECT_THAT(verdict_on({{'a', 'b', p, q}, {'b', 'c', q, r}, {'c', 'a', r, p, p + q + r - 3}}),
              HasSubstr(R"(actors "a", "b", "c": cannot tell)"));
}

TEST(buffers, of_a_chain_are_the_least_possible) {
  EXPECT_THAT(capacities_of({{'a', 'b', 4, 6, 3}, {'b', 'c', p, q}, {'c', 'd', 1, 1, 9}}),
              ElementsAre(9, p + q - 1, 9));
}

TEST(buffers, grow_where_paths_meet) {
  EXPECT_THAT(capacities_of({{'a', 'b', 1, 10}, {'b', 'c', 10, 1}, {'a', 'c', 1, 1}}),
              ElementsAre(10, 10, 10));
}

TEST(buffers, fall_back_to_a_whole_iteration_only_where_the_effort_runs_out) {
  std::vector<buffer_size> buffers =
      buffers_of({{'a', 'b', 1, p}, {'b', 'c', p, 1}, {'a', 'c', 1, 1, 2}, {'c', 'd', 1, 2}});
  EXPECT_FALSE(buffers.back().is_fallback);
  buffers.pop_back();
  EXPECT_THAT(buffers, Each(Field(&buffer_size::is_fallback, true)));
  EXPECT_EQ(buffers.back().capacity, p + 2);
}

} // namespace
} // namespace earth::dataflow
