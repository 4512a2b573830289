// Runs some iterations of a loop on this node's EUs, and hands what they leave to the loop's home.
#pragma once

#include "node.h"

namespace earth::nodes {

// Iteration i is near the global address `first + i * stride`.
struct anchor {
  uint64_t first = 0;
  int64_t stride = 0;

  // The node of an iteration, and the next iteration up to `end` that may have another.
  std::pair<unsigned, uint64_t> owner_from(uint64_t iteration, uint64_t end) const;
};

struct share {
  uint64_t begin = 0, end = 0;
  anchor filter; // If it has a stride, only this node's iterations are meant.
};

// A share is run in pieces. What is left of it is a row of these, each followed by its partial and
// its log.
struct piece_head {
  uint64_t iterations;
  uint64_t log_size;
  int64_t error;     // The last that it has set errno to, or 0,
  uint64_t error_at; // and about where.
};

// Null unless it has a part that is replayed in order.
const earth_ordered_plan *ordered_plan_of(const earth_global_loop &loop);

std::vector<char> run_share(const earth_global_loop &loop, void *frame, const share &part);

// All that another node needs but the share, which is to be appended. Empty if it cannot have it.
std::vector<char> describe_loop(const earth_global_loop &loop, const void *frame);
std::vector<char> run_share_for_another(bytes description);
// Applies that result to the frame and to the floating-point flags. Returns its pieces.
bytes accept_result(const earth_global_loop &loop, void *frame, bytes result);

} // namespace earth::nodes
