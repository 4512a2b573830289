#include "chain.h"

#include <earth/dataflow/profile.h>

#include <gmock/gmock.h>
#include <numeric>
#include <thread>

namespace earth::dataflow {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

struct endless_counter {
  struct parameters {
    std::atomic<uint64_t> *sent = nullptr;
  };

  explicit endless_counter(const parameters &given) : sent(given.sent) {}

  void invoke(firings now, output<int> out) const {
    std::iota(out.begin(), out.end(), static_cast<int>(now.first));
    if (sent != nullptr)
      *sent = now.first + now.count;
  }

  std::atomic<uint64_t> *sent;
};

struct diarist {
  struct parameters {
    std::string *diary;
    uint64_t throws_at = UINT64_MAX;
  };

  explicit diarist(const parameters &given) : given(given) { *given.diary += "construct "; }

  size_t enable(firings wanted) const {
    *given.diary += "enable(" + std::to_string(wanted.count) + ") ";
    return wanted.count;
  }

  void invoke(firings now, input<int> in, output<int> out) const {
    if (now.first >= given.throws_at)
      throw std::domain_error("out of tune");
    *given.diary += "invoke(" + std::to_string(now.count) + ") ";
    std::ranges::copy(in, out.begin());
  }

  void terminate() const { *given.diary += "terminate"; }

  parameters given;
};

TEST(dataflow_execution, follows_the_life_cycle_once) {
  const std::vector<int> x(6);
  std::string diary;
  execution run(chain_of<source<int>, diarist, vector_sink<int>>({x}, {&diary}, {}), chain_plan(4));
  run.execute();
  EXPECT_THROW(run.execute(), std::logic_error);
  EXPECT_EQ(diary, "construct enable(4) invoke(4) enable(2) invoke(2) terminate");
}

TEST(dataflow_execution, passes_an_exception_on_and_terminates_nothing) {
  std::string diary;
  execution run(chain_of<endless_counter, diarist, vector_sink<int>>({}, {&diary, 4}, {}),
                chain_plan(4));
  EXPECT_THROW(run.execute(), std::domain_error);
  EXPECT_EQ(diary, "construct enable(4) invoke(4) enable(4) ");
}

TEST(dataflow_execution, ends_an_endless_source_when_the_sink_is_full) {
  std::vector<int> y(5);
  execution(chain_of<endless_counter, fir<int>, sink<int>>({}, {{2}}, {y}),
            chain_plan(2, on_gpu(0)))
      .execute();
  EXPECT_THAT(y, ElementsAre(0, 2, 4, 6, 8));
}

// The oscillator is on a core of its own, so on one EU it must give that up.
TEST(dataflow_execution, stops_an_endless_source_that_no_sink_needs) {
  const std::vector<int> x(1000, 7);
  for (const bool is_beside_a_failure : {false, true}) {
    std::string diary;
    std::vector<int> y;
    network net;
    if (is_beside_a_failure)
      net = chain_of<endless_counter, diarist, vector_sink<int>>({}, {&diary, 0}, {});
    const size_t first = net.actors().size();
    const auto tone = net.add<endless_counter>("tone", {1, {}, {{1}}});
    const auto input = net.add<source<int>>("input", {1, {}, {{1}}}, {x});
    const auto mix = net.add<add<int>>("mix", {1, {{1}, {1}}, {{1}}});
    const auto output = net.add<vector_sink<int>>("output", {1, {{1}}}, {&y});
    net.connect("a", tone.out<0>(), mix.in<0>());
    net.connect("b", input.out<0>(), mix.in<1>());
    net.connect("c", mix.out<0>(), output.in<0>());
    plan chosen = is_beside_a_failure ? chain_plan(8) : plan{"", 8, {}};
    for (unsigned actor = 0; actor < 4; ++actor)
      chosen.tasks.push_back({on_cpu(actor), {first + actor}});
    execution run(std::move(net), chosen);
    if (is_beside_a_failure) {
      EXPECT_THROW(run.execute(), std::domain_error);
    } else {
      run.execute();
      EXPECT_EQ(y.size(), 1000);
      EXPECT_EQ(y.back(), 1006);
    }
  }
}

struct lead_meter {
  struct parameters {
    const std::atomic<uint64_t> *sent;
    uint64_t *longest_lead;
  };

  explicit lead_meter(const parameters &given) : given(given) {}

  static size_t enable(firings wanted) { return wanted.first < 1000 ? wanted.count : 0; }

  void invoke(firings now, input<int>) const {
    // A source that is on a core of its own has time to get ahead, if it is allowed to.
    for (int turn = 0; turn < 1000 && *given.sent - now.first < 20; ++turn)
      std::this_thread::yield();
    *given.longest_lead = std::max(*given.longest_lead, *given.sent - now.first);
  }

  parameters given;
};

TEST(dataflow_execution, overlaps_blocks_within_a_bound) {
  std::atomic<uint64_t> sent = 0;
  uint64_t lead = 0;
  execution(chain_of<endless_counter, fir<int>, lead_meter>({&sent}, {{1}}, {&sent, &lead}),
            {"pipeline", 10, {{on_cpu(0), {0}}, {on_cpu(0), {1}}, {on_cpu(1), {2}}}})
      .execute();
  EXPECT_GE(lead, 20);
  EXPECT_LE(lead, 50);
}

TEST(dataflow_execution, refuses_a_plan_that_does_not_fit) {
  const auto expect_refusal = [](const plan &wrong, const char *cause) {
    EXPECT_THAT(
        ([&] { const execution run(chain_of<source<>, fir<>, sink<>>({}, {{1}}, {}), wrong); }),
        ThrowsMessage<std::exception>(HasSubstr(cause)));
  };
  const unit core = on_cpu(0);
  expect_refusal({"p", 1, {{core, {0}}, {core, {1}}}}, "each actor once");
  expect_refusal({"p", 1, {{core, {3}}}}, "another graph");
  expect_refusal({"p", 1, {{core, {1}}, {core, {0}}, {core, {2}}}}, "'middle' before 'from'");
  expect_refusal({"p", 1, {{on_gpu(0), {0}}, {core, {1}}, {core, {2}}}},
                 "'from': a GPU needs on_gpu()");
  expect_refusal(chain_plan(0), "whole cycles");
  expect_refusal(chain_plan(uint64_t{1} << 62), "too large");
}

TEST(dataflow_execution, profiles_an_endless_stream_and_terminates_nothing) {
  size_t written = 1;
  std::vector<int> y(1 << 16);
  const plan plans[] = {chain_plan(64), chain_plan(1 << 17)};
  const std::string text = profile(
      [&] { return chain_of<endless_counter, fir<int>, sink<int>>({}, {{2}}, {y, &written}); },
      plans);
  EXPECT_THAT(text, testing::ContainsRegex("\ncpu 0 1 [1-9][0-9]*\ncpu 0 2 [0-9]+\nedge 0 0 "));
  EXPECT_EQ(text.find("\ngpu 0 1 ") != text.npos, earth_open_gpu(0) != nullptr);
  EXPECT_THAT(text, testing::Not(HasSubstr("\ncpu 1 "))) << "that block is longer than the stream";
  EXPECT_EQ(written, 1);
}

} // namespace
} // namespace earth::dataflow
