// The policy "active full, inactive empty" of Plano and Buhler, "Scheduling Irregular Dataflow
// Pipelines on SIMD Architectures", for one instance of a tree. EUs and CUDA blocks both run this
// code.
//
// A node becomes *active* when its queue may not take another firing of its parent, and inactive
// when less than a vector is left. It is *ready* while it is active and none of its children is. So
// every firing but a node's last is full, and has room. The end of the stream keeps a node active
// until its queue is empty, and then passes to its children. The work for a firing is constant.
#pragma once

#include <earth/pipeline/shape.h>

namespace earth::pipelines {

// It has no constructor, as it may live in a block's shared memory. One thread uses it at a time.
class afie {
public:
  EARTH_HOST_DEVICE void start(const node_shape *shapes, uint32_t count) {
    shapes_ = shapes;
    for (uint32_t node = 0; node < count; ++node) {
      states_[node] = {};
      figures[node] = {};
      queued[node] = 0;
    }
    ready_count_ = 0;
    next_input_ = 0;
    last_fired_ = no_node;
    states_[0].is_active = true;
    current_ = 0;
  }

  // Takes the next firing's items off their queue. The count is 0 at the end. `claim` returns more
  // input: a multiple of the head's width, unless there is no more after it.
  template <class Claim> EARTH_HOST_DEVICE firing next(Claim claim) {
    for (;;) {
      if (current_ == no_node && ready_count_ == 0)
        return {no_node, 0, 0};
      // Any order will do. The newest has its items in the cache, and leaves the shared input
      // longest.
      if (current_ == no_node)
        current_ = ready_[--ready_count_];
      if (current_ == 0 && queued[0] == 0) {
        const input_range more = claim();
        next_input_ = more.first;
        queued[0] = more.count;
        states_[0].has_end = more.count == 0;
      }
      if (queued[current_] > 0)
        return take_items();
      retire(current_);
      current_ = no_node;
    }
  }

  // After the firing's outputs have been added to `queued`, and those for sinks copied.
  EARTH_HOST_DEVICE void finish_firing() {
    const node_shape &shape = shapes_[current_];
    for (uint32_t output = 0; output < shape.output_count; ++output) {
      const uint32_t child = shape.outputs[output];
      if (shapes_[child].role != node_role::body) {
        figures[child].items += queued[child];
        queued[child] = 0;
      } else if (shapes_[child].capacity - queued[child] < shape.width * shape.gain) {
        activate(child);
      }
    }
    const node_state &state = states_[current_];
    if (current_ != 0 && !state.has_end && queued[current_] < shape.width)
      deactivate(current_);
    if (!state.is_active || state.active_children > 0)
      current_ = no_node;
  }

  uint32_t queued[max_nodes];
  node_figures figures[max_nodes];

private:
  struct node_state {
    bool is_active;
    bool has_end; // Its parent will fire no more.
    uint8_t active_children;
  };

  EARTH_HOST_DEVICE firing take_items() {
    const uint32_t width = shapes_[current_].width;
    const uint32_t count = queued[current_] < width ? queued[current_] : width;
    queued[current_] -= count;
    node_figures &own = figures[current_];
    own.items += count;
    ++own.firings;
    own.switches += last_fired_ != current_ ? 1 : 0;
    last_fired_ = current_;
    if (current_ != 0)
      return {current_, count, queued[current_]};
    next_input_ += count;
    return {0, count, next_input_ - count};
  }

  EARTH_HOST_DEVICE void activate(uint32_t node) {
    states_[node].is_active = true;
    ++states_[shapes_[node].parent].active_children;
    if (states_[node].active_children == 0)
      ready_[ready_count_++] = static_cast<uint8_t>(node);
  }

  EARTH_HOST_DEVICE void deactivate(uint32_t node) {
    states_[node].is_active = false;
    const uint8_t parent = shapes_[node].parent;
    if (node != 0 && --states_[parent].active_children == 0 && states_[parent].is_active)
      ready_[ready_count_++] = parent;
  }

  // The node was ready, so its children are inactive.
  EARTH_HOST_DEVICE void retire(uint32_t node) {
    deactivate(node);
    const node_shape &shape = shapes_[node];
    for (uint32_t output = 0; output < shape.output_count; ++output)
      if (const uint32_t child = shape.outputs[output]; shapes_[child].role == node_role::body) {
        states_[child].has_end = true;
        activate(child);
      }
  }

  const node_shape *shapes_;
  node_state states_[max_nodes];
  uint8_t ready_[max_nodes]; // All that are, but the current one.
  uint32_t ready_count_;
  uint32_t current_, last_fired_;
  uint64_t next_input_;
};

} // namespace earth::pipelines
