// The analysis of random graphs, against a simulation that takes one firing at a time.
#include "tests/partitioner/dataflow/graph/flows.h"

#include <random>

namespace earth::dataflow {
namespace {

class simulation {
public:
  // With no capacities, edges hold any number of tokens.
  explicit simulation(const graph &flow, counts capacities = {})
      : flow_(flow), capacities_(std::move(capacities)), fired_(flow.actors.size()) {
    for (const edge &link : flow.edges)
      tokens_.push_back(link.delay);
  }

  bool completes(const counts &goals) {
    for (bool has_fired = true; has_fired;) {
      has_fired = false;
      for (actor_index who = 0; who < goals.size(); ++who)
        while (fired_[who] < goals[who] && try_to_fire(who))
          has_fired = true;
    }
    return fired_ == goals;
  }

  [[nodiscard]] const counts &tokens() const { return tokens_; }

private:
  bool try_to_fire(actor_index who) {
    const std::size_t phase = fired_[who] % flow_.actors[who].phases;
    next_ = tokens_;
    for (std::size_t i = 0; i < next_.size(); ++i) {
      const edge &link = flow_.edges[i];
      const std::uint64_t taken = link.to == who ? link.consumption[phase] : 0;
      if (next_[i] < taken)
        return false;
      next_[i] = next_[i] - taken + (link.from == who ? link.production[phase] : 0);
      if (!capacities_.empty() && next_[i] > capacities_[i])
        return false;
    }
    tokens_.swap(next_);
    ++fired_[who];
    return true;
  }

  const graph &flow_;
  counts capacities_;
  counts fired_;
  counts tokens_;
  counts next_;
};

struct family {
  unsigned graphs;
  unsigned most_actors;
  unsigned most_phases;
  unsigned most_rounds;
  std::int64_t effort;
};

// The last has counts that outlast its effort, so that shortcuts and fallbacks decide.
constexpr family families[] = {
    {1500, 5, 1, 6, default_effort}, {1500, 5, 3, 6, default_effort}, {500, 3, 2, 400, 0}};

// It is connected and consistent. `repetitions` receives the vector that it is built from.
graph random_flow(const family &kind, unsigned seed, counts &repetitions) {
  std::mt19937 random(seed);
  const auto spread = [&](std::uint64_t tokens, std::uint32_t phases) {
    counts rates(phases);
    for (std::uint64_t &rate : rates)
      tokens -= rate = &rate == &rates.back() ? tokens : random() % (tokens + 1);
    return rates;
  };
  graph flow{"f", "g"};
  counts rounds(2 + random() % (kind.most_actors - 1));
  std::uint64_t factor = 0;
  for (std::uint64_t &count : rounds) {
    count = 1 + random() % kind.most_rounds;
    factor = std::gcd(factor, count);
    flow.actors.push_back({std::to_string(flow.actors.size())});
    flow.actors.back().phases = 1 + random() % kind.most_phases;
  }
  const actor_index size = rounds.size();
  for (actor_index i = 1, end = size + random() % 5; i < end; ++i) {
    edge link{"e" + std::to_string(i)};
    link.to = i < size ? i : random() % size;
    link.from = random() % std::min(i, size);
    const std::uint64_t tokens = std::lcm(rounds[link.from], rounds[link.to]) * (1 + random() % 3);
    link.production = spread(tokens / rounds[link.from], flow.actors[link.from].phases);
    link.consumption = spread(tokens / rounds[link.to], flow.actors[link.to].phases);
    const std::uint64_t scale = tokens / rounds[link.from] + tokens / rounds[link.to];
    link.delay = random() % (link.from < link.to ? 3 : 2 * scale);
    flow.edges.push_back(link);
  }
  repetitions.clear();
  for (actor_index who = 0; who < size; ++who)
    repetitions.push_back(rounds[who] / factor * flow.actors[who].phases);
  return flow;
}

void expect_named_edges_to_deadlock_alone(graph flow, const counts &repetitions,
                                          const std::string &message) {
  std::erase_if(flow.edges, [&](const edge &link) {
    return message.find(excerpt(link.name)) == std::string::npos;
  });
  EXPECT_FALSE(simulation(flow).completes(repetitions)) << message;
}

void expect_buffers_to_suffice(const graph &flow, const counts &repetitions, std::int64_t effort) {
  counts capacities;
  for (const buffer_size &buffer : buffer_sizes_of(flow, repetitions, effort))
    capacities.push_back(buffer.capacity);
  simulation bounded(flow, capacities);
  EXPECT_TRUE(bounded.completes(repetitions));
  for (std::size_t i = 0; i < capacities.size(); ++i) {
    const edge &link = flow.edges[i];
    EXPECT_EQ(bounded.tokens()[i], link.delay);
    EXPECT_GE(capacities[i], link.delay);
    EXPECT_LE(capacities[i], link.delay + tokens_per_iteration(link, repetitions));
  }
  if (flow.edges.size() + 1 != flow.actors.size() || effort == 0)
    return;
  for (std::size_t i = 0; i < capacities.size(); ++i) {
    counts smaller = capacities;
    if (smaller[i]-- > flow.edges[i].delay)
      EXPECT_FALSE(simulation(flow, smaller).completes(repetitions)) << "a tree wastes room";
  }
}

TEST(random_graphs, behave_as_the_analysis_says) {
  for (const family &kind : families) {
    unsigned live = 0;
    unsigned dead = 0;
    for (unsigned seed = 0; seed < kind.graphs && !HasFailure(); ++seed) {
      counts repetitions;
      const graph flow = random_flow(kind, seed, repetitions);
      SCOPED_TRACE(testing::PrintToString(edges_of(flow)));
      ASSERT_EQ(repetitions_of(flow), repetitions);
      const std::string verdict =
          refusal_of([&] { check_liveness(flow, repetitions, kind.effort); });
      if (verdict == "(accepted)") {
        ++live;
        expect_buffers_to_suffice(flow, repetitions, kind.effort);
      } else if (kind.effort > 0 || verdict.find("cannot tell") == std::string::npos) {
        ++dead;
        expect_named_edges_to_deadlock_alone(flow, repetitions, verdict);
      }
    }
    EXPECT_GT(live, kind.graphs / 5);
    EXPECT_GT(dead, kind.graphs / 5);
  }
}

TEST(random_graphs, with_one_wrong_rate_name_its_edge) {
  for (unsigned seed = 0; seed < 500; ++seed) {
    counts repetitions;
    graph flow = random_flow(families[1], seed, repetitions);
    edge wrong = flow.edges[seed % flow.edges.size()];
    wrong.name = "wrong";
    ++wrong.production.back();
    flow.edges.push_back(wrong);
    ASSERT_THAT(refusal_of([&] { repetitions_of(flow); }),
                testing::StartsWith(R"(f: edge "wrong": inconsistent)"));
  }
}

} // namespace
} // namespace earth::dataflow
