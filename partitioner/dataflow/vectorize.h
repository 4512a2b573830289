// A graph at a *degree* b: a *block* is b iterations, and a *task* does an actor's part of one.
#pragma once

#include "dataflow/application.h"

namespace earth::dataflow {

using task_index = std::uint32_t;

// Of the tokens on one edge in one block, with its delay. No memory holds more.
inline constexpr std::uint64_t max_block_tokens = std::uint64_t{1} << 40;

struct vectorized_task {
  // More than one if they form a feedback loop, and so must take turns.
  std::vector<actor_index> actors;
  // Its firings are alike, and independent of one another.
  bool is_data_parallel = false;
};

// An edge between two tasks.
struct task_edge {
  edge_index carrier = 0;
  task_index from = 0;
  task_index to = 0;
  // Block n of `to` needs block n - lag of `from`.
  std::uint64_t lag = 0;
};

struct task_graph {
  std::uint64_t degree = 1;
  // Topological for the edges with no lag, and depth first, so that chains stay together.
  std::vector<vectorized_task> tasks = {};
  std::vector<task_index> task_of_actor = {};
  std::vector<task_edge> edges = {};
  // For people: what state and feedback have limited.
  std::vector<std::string> notes = {};
};

// Throws input_error if a block is too large.
task_graph vectorize(const application &given, std::uint64_t degree);

// The highest power of two at which no edge carries more than so many tokens a block, or else 1.
std::uint64_t degree_for_blocks_of(const application &given, std::uint64_t tokens);

// Its actor's name, or for a loop the first one's and a count.
std::string name_of_task(const graph &flow, const vectorized_task &task);

} // namespace earth::dataflow
