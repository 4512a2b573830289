#include "bodies.h"

#include <earth/runtime.h>

#include <gmock/gmock.h>

namespace earth::pipelines {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(pipelines, take_an_empty_input) {
  pipeline<one_way> chain;
  const auto end = chain.collect(chain.add(chain.input(), one_way{{2, 100}}, {.gain = 2}).out());
  const outcome run = chain.run({});
  EXPECT_EQ(run.count(end), 0);
  EXPECT_THAT(run.items(end), testing::IsEmpty());
  EXPECT_EQ(run.total().firings, 0);
  EXPECT_EQ(run.occupancy(), 1);
}

TEST(pipelines, refuse_a_small_queue_with_the_size_that_it_needs) {
  pipeline<one_way> chain;
  const auto first = chain.add(chain.input(), one_way{}, {.width = 8, .gain = 3}).out();
  const auto add = [&](uint32_t queue) {
    chain.add(first, one_way{}, {.name = "second", .width = 5, .queue = queue});
  };
  EXPECT_THAT([&] { add(27); },
              ThrowsMessage<std::invalid_argument>(
                  "node 'second': a queue of 27 items could deadlock; it needs 28"));
  EXPECT_NO_THROW(add(28));
}

TEST(pipelines, refuse_other_mistakes_in_building) {
  pipeline<one_way> chain;
  const auto is_refused_with = [](const char *cause) {
    return ThrowsMessage<std::invalid_argument>(HasSubstr(cause));
  };
  EXPECT_THAT([&] { std::ignore = chain.run({}); }, is_refused_with("no nodes"));
  EXPECT_THAT([&] { chain.add(chain.input(), one_way{}, {.width = 0}); },
              is_refused_with("its width must be"));
  EXPECT_THAT([&] { chain.add(chain.input(), one_way{}, {.gain = UINT32_MAX}); },
              is_refused_with("its gain"));
  auto end = chain.add(chain.input(), one_way{}, {}).out();
  EXPECT_THAT([&] { chain.add(chain.input(), one_way{}, {}); },
              is_refused_with("already leads elsewhere"));
  for (uint32_t node = 2; node < max_nodes; ++node)
    end = chain.add(end, one_way{}, {}).out();
  EXPECT_THAT([&] { chain.add(end, one_way{}, {}); }, is_refused_with("127 outputs in all"));
}

TEST(pipelines, name_a_node_that_exceeds_its_gain) {
  const std::vector<tag> input(1000);
  for (const uint32_t gain : {1, 2})
    for (const bool uses_vector_bodies : {false, true}) {
      pipeline<one_way> chain;
      const auto first = chain.add(chain.input(), one_way{{1, 100}}, {.name = "modest"}).out();
      const auto second =
          chain.add(first, one_way{{100'000, 100}}, {.name = "greedy", .width = 4, .gain = gain})
              .out();
      chain.add(second, one_way{{1, 100}}, {.name = "last"});
      EXPECT_THAT(
          ([&] { std::ignore = chain.run(input, {.uses_vector_bodies = uses_vector_bodies}); }),
          ThrowsMessage<gain_error>("node 'greedy' gave more items for an input than its gain of " +
                                    std::to_string(gain)));
    }
}

struct wide_item {
  double value;
  uint64_t index;
};

struct look_up {
  const double *table;
  size_t size;

  void operator()(uint64_t index, emitter<wide_item> &found, emitter<uint32_t> &odd) const {
    found.push({table[index % size], index});
    odd.push(static_cast<uint32_t>(index), index % 2 == 1);
  }

  look_up on_gpu(gpu_memory &memory) const {
    return {memory.copy_of(std::span(table, size)), size};
  }
};

// On a device that is more than the first room for results.
TEST(pipelines, run_on_indices_with_a_table_and_collect_many_results) {
  constexpr uint64_t count = 300'001;
  const std::vector<double> table = {0.5, 1.5, 2.5};
  pipeline<look_up> tree;
  const auto head = tree.add(tree.input(), look_up{table.data(), table.size()}, {});
  tree.collect(head.out<0>());
  const outcome run = tree.run_on_indices(count);
  EXPECT_EQ(run.count(head.out<1>()), count / 2);
  EXPECT_THAT([&] { std::ignore = run.items(head.out<1>()); },
              ThrowsMessage<std::invalid_argument>(HasSubstr("give it to collect()")));
  std::vector<wide_item> found = run.items(head.out<0>());
  std::ranges::sort(found, {}, &wide_item::index);
  ASSERT_EQ(found.size(), count);
  for (uint64_t index = 0; index < count; ++index)
    ASSERT_TRUE(found[index].index == index && found[index].value == table[index % 3]) << index;
}

TEST(pipelines, refuse_the_ports_of_another) {
  pipeline<one_way> chain, other;
  const auto end = chain.add(chain.input(), one_way{}, {}).out();
  EXPECT_THROW(other.add(chain.input(), one_way{}, {}), std::invalid_argument);
  other.collect(other.add(other.input(), one_way{}, {}).out());
  EXPECT_THROW(other.collect(end), std::invalid_argument);
  const outcome run = other.run({});
  EXPECT_THROW(std::ignore = run.count(end), std::invalid_argument);
  EXPECT_THROW(std::ignore = run.items(end), std::invalid_argument);

  pipeline<one_way> copy = chain;
  EXPECT_NO_THROW(copy.collect(end));
}

// Its vector body, and its form for a GPU, pass nothing on.
struct has_templates {
  bool passes = true;

  void operator()(uint32_t index, emitter<uint32_t> &out) const { out.push(index, passes); }
  void on_vectors(auto, auto &) const {}
  has_templates on_gpu(auto &) const { return {!passes}; }
};

TEST(pipelines, call_optional_members_that_are_templates) {
  pipeline<has_templates> chain;
  const auto end = chain.add(chain.input(), has_templates{}, {}).out();
  EXPECT_EQ(chain.run_on_indices(9).count(end), 0);
  EXPECT_EQ(chain.run_on_indices(9, {.where = target::cpu, .uses_vector_bodies = false}).count(end),
            9);
}

struct throws_at_seven {
  void operator()(uint32_t index, emitter<uint32_t> &) const {
    if (index == 7)
      throw std::domain_error("seven");
  }
};

TEST(pipelines, pass_on_what_a_body_throws_on_an_eu) {
  pipeline<throws_at_seven> chain;
  chain.add(chain.input(), throws_at_seven{}, {});
  EXPECT_THROW(std::ignore = chain.run_on_indices(UINT32_MAX, {.where = target::cpu}),
               std::domain_error);
}

// The body waits for a thread that has yet to start, on what may be the only EU.
struct waits_for_flag {
  std::atomic<bool> *flag;
  void operator()(uint32_t, emitter<uint32_t> &) const { flag->wait(false); }
};

TEST(pipelines, let_the_eu_run_other_threads_while_a_kernel_runs) {
  if (!earth_is_device_forced())
    GTEST_SKIP() << "there is no device";
  std::atomic<bool> flag = false;
  earth_run(
      [](void *frame) {
        auto *shared = static_cast<std::atomic<bool> *>(frame);
        pipeline<waits_for_flag> chain;
        chain.add(chain.input(), waits_for_flag{shared}, {});
        earth_spawn(
            [](void *same) {
              static_cast<std::atomic<bool> *>(same)->store(true);
              static_cast<std::atomic<bool> *>(same)->notify_all();
            },
            frame);
        EXPECT_EQ(chain.run_on_indices(1).total().items, 1);
      },
      &flag);
}

} // namespace
} // namespace earth::pipelines
