// The scheduler that AFIE replaced, as Plano and Buhler describe it in "Scheduling Irregular
// Dataflow Pipelines on SIMD Architectures": look at every node, and fire the one that can surely
// consume most. It waits for full vectors only while there is input. It does not merge the nodes of
// one type into one vector, as theirs did.
#pragma once

#include <earth/pipeline.h>

namespace earth::pipelines {

class most_input_first {
public:
  void start(const node_shape *shapes, uint32_t count) {
    shapes_ = {shapes, count};
    std::fill_n(queued, count, 0);
    std::fill_n(figures, count, node_figures{});
  }

  template <class Claim> firing next(Claim claim) {
    if (promised_ == 0) {
      if (queued[0] == 0 && !is_input_exhausted_) {
        const input_range more = claim();
        next_input_ = more.first;
        queued[0] = more.count;
        is_input_exhausted_ = more.count == 0;
      }
      choose();
    }
    if (promised_ == 0)
      return {no_node, 0, 0};
    const uint32_t count = std::min(promised_, shapes_[current_].width);
    promised_ -= count;
    queued[current_] -= count;
    figures[current_].items += count;
    ++figures[current_].firings;
    return {current_, count, current_ == 0 ? (next_input_ += count) - count : queued[current_]};
  }

  void finish_firing() {
    for (const uint8_t child : outputs_of(current_))
      if (shapes_[child].role != node_role::body)
        figures[child].items += std::exchange(queued[child], 0);
  }

  uint32_t queued[max_nodes];
  node_figures figures[max_nodes];

private:
  [[nodiscard]] std::span<const uint8_t> outputs_of(uint32_t node) const {
    return {shapes_[node].outputs, shapes_[node].output_count};
  }

  [[nodiscard]] uint32_t consumable_by(uint32_t node) const {
    const node_shape &shape = shapes_[node];
    uint32_t items = queued[node];
    for (const uint8_t child : outputs_of(node))
      if (shapes_[child].role == node_role::body)
        items = std::min(items, (shapes_[child].capacity - queued[child]) / shape.gain);
    const bool is_last_of_input = node == 0 && items == queued[0];
    return is_input_exhausted_ || is_last_of_input ? items : items - items % shape.width;
  }

  void choose() {
    const uint32_t previous = current_;
    for (uint32_t node = 0; node < shapes_.size(); ++node)
      if (const uint32_t items = queued[node] > 0 ? consumable_by(node) : 0;
          items > 0 && items >= promised_) {
        promised_ = items;
        current_ = node;
      }
    if (promised_ > 0 && current_ != previous)
      ++figures[current_].switches;
  }

  std::span<const node_shape> shapes_;
  uint32_t current_ = no_node, promised_ = 0;
  uint64_t next_input_ = 0;
  bool is_input_exhausted_ = false;
};

inline constexpr auto most_input_first_policy = &detail::cpu_instance::run_with<most_input_first>;

} // namespace earth::pipelines
