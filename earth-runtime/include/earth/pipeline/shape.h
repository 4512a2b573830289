// A tree of nodes as the scheduler and both targets see it. It is plain data, so that it can be
// copied to a GPU.
#pragma once

#include <earth/gpu.h>

namespace earth::pipelines {

// Each output counts as a node.
inline constexpr uint32_t max_nodes = 128;
inline constexpr uint32_t max_outputs = 4;
inline constexpr uint32_t max_item_words = 32;
inline constexpr uint32_t no_node = UINT32_MAX;

// An output that leads to no body ends in a *sink*, whose queue is emptied after each firing.
enum class node_role : uint8_t { body, counting_sink, collecting_sink };

// Node 0 is the head, and a parent comes before its children.
struct node_shape {
  node_role role = node_role::counting_sink;
  uint8_t parent = 0;
  uint8_t output_count = 0;
  uint8_t outputs[max_outputs] = {};
  // The most items of one firing, and the most that one item may give to each output.
  uint32_t width = 0, gain = 0;
  // Of its input queue, in items.
  uint32_t capacity = 0;

  // A queue is a column for each 32-bit word of an item. It is used as a stack, which keeps a
  // firing's items in one piece and in the cache.
  uint32_t words = 0;
  uint32_t stride = 0;       // Words from one column to the next.
  uint64_t queue_offset = 0; // Words into an instance's memory.

  uint32_t body_type = 0;
  uint32_t body_offset = 0; // Bytes into the run's bodies.
};

struct node_figures {
  uint64_t items; // That it consumed.
  uint64_t firings;
  uint64_t switches; // Firings that did not follow one of its own.
};

struct input_range {
  uint64_t first;
  uint32_t count;
};

// It is of the items [first, first + count) of the node's queue, or for the head, of the input.
struct firing {
  uint32_t node;
  uint32_t count;
  uint64_t first;
};

} // namespace earth::pipelines
