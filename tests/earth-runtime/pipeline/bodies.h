// Bodies whose outputs are hashes of their inputs, so that a lost or repeated item shows at the
// sinks.
#pragma once

#include <earth/pipeline.h>

namespace earth::pipelines {

struct tag {
  uint32_t low, high;

  auto operator<=>(const tag &) const = default;
};

struct fanning {
  uint32_t gain;
  uint32_t percent; // Of the gain's outputs that an item gives, on average.

  static uint32_t mix(uint32_t word) { return (word ^ word >> 15) * 0x2c1b3c6d; }
  static tag child_of(tag parent, uint32_t number) {
    return {mix(parent.high + number), parent.low + mix(parent.high)};
  }
  [[nodiscard]] bool keeps(tag child) const { return child.low >> 25 < percent * 128 / 100; }

  void fan(tag parent, uint32_t first, emitter<tag> &out) const {
    for (uint32_t number = first; number < first + gain; ++number)
      out.push(child_of(parent, number), keeps(child_of(parent, number)));
  }
};

struct one_way : fanning {
  void operator()(const tag &parent, emitter<tag> &out) const { fan(parent, 0, out); }
  void on_vectors(vector_input<tag> in, vector_output<tag> &out) const;
};

struct two_ways : fanning {
  void operator()(tag parent, emitter<tag> &left, emitter<tag> &right) const {
    fan(parent, 0, left);
    fan(parent, gain, right);
  }
};

// Runs it with each instruction set that the processor has, and ends with the best.
template <class Check> void for_each_instruction_set(Check check) {
  const std::vector<std::string> sets = instruction_sets();
  for (auto set = sets.rbegin(); set != sets.rend(); ++set) {
    limit_instruction_set(*set);
    check(*set);
  }
}

} // namespace earth::pipelines
