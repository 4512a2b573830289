#include "earth-runtime/pipeline/runs.h"
#include "random_tree.h"
#include "testbed/benchmarks/pipelines/most_input_first.h"

#include <barrier>
#include <thread>

namespace earth::pipelines {
namespace {

uint64_t rounded_up(uint64_t items, uint64_t size) { return (items + size - 1) / size; }

// The appendix's bounds, with its |q| being the queue before it is augmented. A tree adds a term
// for each child. The appendix leaves out the head's last turn if that gives nothing, which is one
// switch more when |q| divides the items given.
uint64_t most_switches(const outcome &run, size_t node, size_t instance) {
  const auto size_of = [&](const node_report &each) {
    const node_report &parent = run.nodes[each.parent];
    return each.queue - (parent.width * parent.gain + each.width - 2);
  };
  uint64_t for_children = 0;
  bool has_children = false, has_partial_turn = false;
  for (size_t child = node + 1; child < run.nodes.size(); ++child)
    if (const node_report &each = run.nodes[child]; each.parent == node) {
      for_children += rounded_up(each.instances[instance].items, size_of(each));
      has_children = true;
      has_partial_turn |= each.instances[instance].items % size_of(each) != 0;
    }
  if (node == 0)
    return for_children + (has_partial_turn ? 0 : 1);
  return rounded_up(run.nodes[node].instances[instance].items, size_of(run.nodes[node])) +
         (has_children ? for_children + 1 : 0);
}

void expect_fewest_firings_and_few_switches(const outcome &run) {
  for (size_t node = 0; node < run.nodes.size(); ++node)
    for (size_t instance = 0; instance < run.nodes[node].instances.size(); ++instance) {
      const node_figures &figures = run.nodes[node].instances[instance];
      EXPECT_EQ(figures.firings, rounded_up(figures.items, run.nodes[node].width))
          << "node " << node;
      EXPECT_LE(figures.switches, most_switches(run, node, instance)) << "node " << node;
      EXPECT_EQ(figures.switches > 0, figures.items > 0) << "node " << node;
    }
}

unsigned seed_count() {
  const char *wanted = std::getenv("EARTH_TEST_SEEDS");
  return wanted != nullptr ? std::stoul(wanted) : 200;
}

// Under EARTH_DEVICE=host these run as kernels.
TEST(random_trees, lose_and_repeat_nothing_with_the_fewest_firings_and_few_switches) {
  uint64_t switches = 0;
  for (unsigned seed = 0; seed < seed_count() && !HasFailure(); ++seed) {
    const random_tree drawn(seed);
    for_each_instruction_set([&](const std::string &set) {
      SCOPED_TRACE("seed " + std::to_string(seed) + " with " + set);
      const outcome run = drawn.whole.run(
          drawn.input, {.instances = seed % 5, .uses_vector_bodies = seed % 3 != 0});
      EXPECT_STREQ(run.device, earth_is_device_forced() ? "host" : "cpu");
      drawn.expect_same_items(run);
      expect_fewest_firings_and_few_switches(run);
      switches += run.total().switches;
    });
  }
  EXPECT_GT(switches, 100 * seed_count());
}

TEST(random_trees, give_the_same_items_under_the_earlier_scheduler) {
  for (unsigned seed = 0; seed < seed_count() && !HasFailure(); ++seed) {
    const random_tree drawn(seed);
    drawn.expect_same_items(
        drawn.whole.run(drawn.input, {.where = target::cpu, .policy = most_input_first_policy}));
  }
}

// As a CUDA block, which the host device cannot be.
struct os_threads {
  std::barrier<> *barrier;
  uint32_t number, count;

  [[nodiscard]] uint32_t rank() const { return number; }
  [[nodiscard]] uint32_t size() const { return count; }
  void sync() const { barrier->arrive_and_wait(); }
};

outcome run_on_teams(const random_tree &drawn) {
  using namespace detail;
  constexpr uint32_t team_size = 3, most_teams = 2;
  const tree &whole = drawn.whole.untyped();
  run_state run = plan_run(whole, drawn.input.size(), most_teams);
  run_result result{run.instances,
                    std::vector<node_figures>(size_t{run.instances} * run.node_count)};
  const std::vector<unsigned char> bodies = pack_bodies(whole, nullptr);
  std::vector<uint32_t> queues(run.instances * run.instance_words);
  std::vector<result_space> spaces(run.node_count);
  result.collected.resize(run.node_count);
  for (const random_tree::end &each : drawn.ends) {
    result.collected[each.where.node].resize(2 * each.items.size());
    spaces[each.where.node] = {result.collected[each.where.node].data(), each.items.size()};
  }
  run.shapes = whole.shapes().data();
  run.bodies = bodies.data();
  run.input = reinterpret_cast<const unsigned char *>(drawn.input.data());
  run.counters = &result.counters;
  run.figures = result.figures.data();
  run.queues = queues.data();
  run.results = spaces.data();

  block_state states[most_teams];
  std::barrier<> barriers[most_teams] = {std::barrier<>(team_size), std::barrier<>(team_size)};
  std::vector<std::jthread> threads;
  threads.reserve(size_t{most_teams} * team_size);
  for (uint32_t team = 0; team < run.instances; ++team)
    for (uint32_t rank = 0; rank < team_size; ++rank)
      threads.emplace_back([&, team, rank] {
        block_instance<os_threads, one_way, two_ways>({&barriers[team], rank, team_size}, run, team,
                                                      states[team])
            .run();
      });
  threads.clear();
  return report_on(whole, std::move(result));
}

TEST(random_trees, do_the_same_on_teams_of_threads_that_share_a_firing) {
  for (unsigned seed = 0; seed < seed_count() / 10 && !HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    const random_tree drawn(seed);
    const outcome run = run_on_teams(drawn);
    drawn.expect_same_items(run);
    expect_fewest_firings_and_few_switches(run);
  }
}

} // namespace
} // namespace earth::pipelines
