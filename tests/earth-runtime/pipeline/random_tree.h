// A seeded pipeline or tree, with its input and what plain recursion makes of that.
#pragma once

#include "bodies.h"

#include <gmock/gmock.h>
#include <random>

namespace earth::pipelines {

class random_tree {
public:
  explicit random_tree(unsigned seed) : random_(seed) {
    const bool is_chain = seed % 2 == 0;
    input.resize(pick(0, 4) == 0 ? pick(0, 3) : pick(0, 1500));
    for (tag &item : input)
      item = {pick(0, UINT32_MAX - 1), pick(0, UINT32_MAX - 1)};
    ends.push_back({whole.input(), input, 0});
    for (uint32_t left = pick(1, 8); left > 0; --left)
      add_node(pick(0, ends.size() - 1), !is_chain && pick(0, 1) == 0);
    for (end &each : ends) {
      whole.collect(each.where);
      std::ranges::sort(each.items);
    }
  }

  void expect_same_items(const outcome &run) const {
    for (const end &each : ends) {
      std::vector<tag> found = run.items(each.where);
      std::ranges::sort(found);
      EXPECT_TRUE(found == each.items)
          << found.size() << " items at port " << each.where.node << ", not " << each.items.size();
      EXPECT_EQ(run.count(each.where), each.items.size());
    }
  }

  struct end {
    port<tag> where;
    std::vector<tag> items;
    uint32_t largest_firing; // Of outputs, by the node before.
  };

  pipeline<one_way, two_ways> whole;
  std::vector<tag> input;
  std::vector<end> ends;

private:
  uint32_t pick(uint32_t least, size_t most) { return least + random_() % (most - least + 1); }

  // A third of the queues are the smallest that the lemma allows.
  void add_node(size_t index, bool branches) {
    const end from = ends[index];
    ends.erase(ends.begin() + static_cast<ptrdiff_t>(index));
    const uint32_t gain = from.items.size() > 3000 || pick(0, 2) == 0 ? 1 : pick(2, 5);
    const fanning rule{gain, pick(0, 3) == 0 ? 100 : pick(0, 100)};
    node_options options{.width = pick(0, 1) == 0 ? pick(1, 9) : pick(1, 130), .gain = gain};
    if (const uint32_t spare = pick(0, 2); spare < 2)
      options.queue = from.largest_firing + options.width - 1 + spare * pick(1, 300);
    const detail::any_port first = branches
                                       ? whole.add(from.where, two_ways{rule}, options).first_output
                                       : whole.add(from.where, one_way{rule}, options).first_output;
    for (uint32_t output = 0; output < (branches ? 2U : 1U); ++output) {
      end &next = ends.emplace_back(port<tag>{{first.node + output, first.owner}},
                                    std::vector<tag>(), options.width * gain);
      for (const tag parent : from.items)
        for (uint32_t number = 0; number < gain; ++number)
          if (const tag child = fanning::child_of(parent, output * gain + number);
              rule.keeps(child))
            next.items.push_back(child);
    }
  }

  std::mt19937 random_;
};

} // namespace earth::pipelines
