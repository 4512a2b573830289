// Runs a network of actors on the runtime's EUs and on GPUs. `earth dataflow generate` writes the
// code that uses this; docs/dataflow.md has the model.
#pragma once

#include <earth/dataflow/network.h>

namespace earth::dataflow {

struct unit {
  bool is_gpu = false;
  unsigned number = 0;

  bool operator==(const unit &) const = default;
};

constexpr unit on_cpu(unsigned number) { return {false, number}; }
constexpr unit on_gpu(unsigned number) { return {true, number}; }

// One actor, or those of a feedback loop, which take turns.
struct task {
  unit place;
  std::vector<size_t> actors;
};

struct plan {
  std::string name;
  // Iterations of the graph in one *block*, which is what a task does at a time.
  uint64_t degree = 1;
  // A task comes after those whose tokens of the same block it needs.
  std::vector<task> tasks;
};

namespace detail {
struct layout;
}

class execution {
public:
  // Makes the buffers, and a transfer actor wherever tokens pass between two memories. A GPU that
  // is absent is replaced by one that is there, or else by a core. Throws std::invalid_argument for
  // a plan that does not fit the network, and std::runtime_error if a GPU fails.
  execution(network actors, const plan &chosen);
  execution(execution &&) noexcept;
  execution &operator=(execution &&) noexcept;
  ~execution();

  // Fires actors until none that a sink needs can fire, and then terminates them. It runs once.
  // What an actor throws comes out here, and then none is terminated.
  void execute();

  // A line for each unit, with its actors in order, transfer actors included.
  [[nodiscard]] std::string describe() const;

private:
  std::unique_ptr<detail::layout> layout_;
};

} // namespace earth::dataflow
