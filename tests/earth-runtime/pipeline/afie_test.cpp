// The policy alone, against nodes that give as much or as little as they may.
#include "random_tree.h"

namespace earth::pipelines {
namespace {

TEST(afie, fires_only_with_room_for_the_largest_gain_and_empties_every_queue) {
  for (unsigned seed = 0; seed < 300; ++seed) {
    const random_tree drawn(seed);
    const std::vector<node_shape> &shapes = drawn.whole.untyped().shapes();
    std::mt19937 random(seed);
    afie policy;
    policy.start(shapes.data(), shapes.size());
    uint32_t input_left = random() % 200;
    const auto claim = [&] {
      const uint32_t count = std::min(input_left, shapes[0].width);
      input_left -= count;
      return input_range{0, count};
    };
    for (firing now{}; (now = policy.next(claim)).count > 0; policy.finish_firing()) {
      const node_shape &shape = shapes[now.node];
      for (const uint8_t child : std::span(shape.outputs, shape.output_count)) {
        ASSERT_LE(policy.queued[child] + shape.width * shape.gain, shapes[child].capacity)
            << "seed " << seed;
        policy.queued[child] +=
            random() % 2 == 0 ? now.count * shape.gain : static_cast<uint32_t>(random() % 2);
      }
    }
    EXPECT_EQ(input_left, 0);
    EXPECT_THAT(std::span(policy.queued, shapes.size()), testing::Each(0)) << "seed " << seed;
  }
}

} // namespace
} // namespace earth::pipelines
