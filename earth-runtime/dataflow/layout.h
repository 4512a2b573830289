// A network under a plan, ready to run. A *node* is an actor or a transfer actor, a *job* is a task
// or a transfer actor, and a *worker* is a unit, or one direction of the bus to one GPU.
#pragma once

#include "buffer.h"

#include <earth/dataflow.h>
#include <earth/runtime.h>

#include <atomic>
#include <deque>
#include <map>
#include <mutex>

namespace earth::dataflow::detail {

using earth::detail::finish;
using earth::detail::gpu_holdings;

inline constexpr uint64_t endless = UINT64_MAX;

struct job;
struct layout;
struct node;
struct worker;

struct node_input {
  const rate *flow = nullptr;
  node *writer = nullptr;
  size_t writer_port = 0;
  uint64_t delay = 0;
  uint64_t block_address = 0;
};

struct node_output {
  const rate *flow;
  buffer tokens;
  uint64_t block_address = 0;
};

struct node {
  std::string name;
  any_actor *actor = nullptr; // Null for a transfer, whose firing is one token.
  job *owner = nullptr;
  uint64_t block_firings = 0;
  std::vector<node_input> inputs = {};
  std::vector<node_output> outputs = {};
  bool leads_to_no_sink = false;
  // Relaxed: it publishes nothing, and seeing it late only makes tokens that nobody reads.
  std::atomic<bool> is_needed = true;

  // Its worker's alone.
  alignas(64) uint64_t fired = 0;
  std::vector<window> windows = {};
  // `fired`, once it will fire no more. Relaxed: the count of blocks that follows publishes it.
  alignas(64) std::atomic<uint64_t> last_firing = endless;
};

// Block n of a job may begin once `blocks` has reached n + 1 - lag.
struct condition {
  const std::atomic<uint64_t> *blocks;
  uint64_t lag;
  uint64_t seen = 0; // Spares a look at another core's cache line.
};

struct job {
  worker *home = nullptr;
  std::vector<node *> nodes = {};
  uint64_t stage = 0; // Changes of worker on the longest way here.
  std::vector<condition> conditions = {};
  std::vector<worker *> watchers = {};    // The others whose conditions name it.
  std::vector<uint64_t> nanoseconds = {}; // Of each whole block, if the run is timed.

  // Blocks that it has done or given to its stream, and `endless` at its end. Its worker's alone.
  alignas(64) std::atomic<uint64_t> issued = 0;
  // The same for other workers. Release publishes the tokens written and the slots freed.
  alignas(64) std::atomic<uint64_t> published = 0;
};

enum class worker_kind : uint8_t { core, to_gpu, gpu, from_gpu };
enum class worker_state : uint8_t { asleep, awake, has_news };

struct worker {
  layout *whole = nullptr;
  worker_kind kind = worker_kind::core;
  unsigned number = 0;
  gpu_stream *stream = nullptr;
  std::vector<job *> jobs = {};
  earth_slot slot = {};
  alignas(64) std::atomic<worker_state> state = worker_state::awake;
};

struct layout {
  // Throws as execution's constructor does.
  layout(network given, const plan &chosen);

  network graph;
  // The actors, in the network's order, and then the transfers.
  std::deque<node> nodes;
  std::deque<job> jobs;
  std::map<std::pair<worker_kind, unsigned>, worker> workers;
  std::map<unsigned, gpu_holdings> gpus;
  std::vector<std::byte> host_memory;
  bool has_run = false;

  // If not 0, blocks are timed, and the stream is cut off soon after this time.
  uint64_t timed_until = 0;
  // Relaxed: the runtime carries the exception.
  std::atomic<bool> has_failed = false;
  std::mutex ending;
};

} // namespace earth::dataflow::detail
