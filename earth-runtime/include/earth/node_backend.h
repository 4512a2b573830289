// What libearth.so and libearth-mpi.so agree on. The first loads the second when a program that has
// a use for nodes is started by an MPI launcher. Programs do not include this.
#pragma once

#pragma GCC visibility push(default)
#include <earth/abi.h>
#include <earth/runtime.h>
#pragma GCC visibility pop

#include <array>
#include <span>

namespace earth::nodes {

inline constexpr char library_name[] = "libearth-mpi.so";

// In the order of EARTH_STATS. The last is `messages`.
using statistics = std::array<uint64_t, 7>;

enum class wait : uint8_t {
  reply,
  gather, // For many values, so a few such waits keep the network busy.
  threads // For those of another node, which may in turn wait for threads of this one.
};

// At the `end` of an earth_log that is the back end's.
struct log_end {
  const void *null = nullptr;
  void (*advance)(earth_log &log) = nullptr;
};

// The runtime's.
struct services {
  // Any OS thread. Returns once `has_ended`, which the SU asks, has said so.
  void (*await)(bool (*has_ended)(void *operation), void *operation, wait kind);
  // Any OS thread. Gives the SU a turn, if one is due. If `is_urgent`, it sends all that it has.
  void (*poll)(bool is_urgent);
  void (*signal)(earth_slot *slot);
  bool (*is_in_spread_loop)(); // Of the calling thread.
  statistics (*read_statistics)();
  void (*add_statistics)(const statistics &more);
};

struct placement {
  enum { blocks, cyclic, one_node } kind = blocks;
  uint64_t argument = 0; // The elements in a block, or the node.
};

// Any OS thread may call these, but for `progress`. Those named as in <earth/abi.h> mean the same.
class backend {
public:
  unsigned node = 0;
  unsigned node_count = 1;
  unsigned nodes_on_this_host = 1;
  const earth_segment *segments = nullptr;

  // The SU. Sends what is ready, or all, and acts on what has arrived. Returns
  // whether anything moved.
  virtual bool progress(bool sends_all) = 0;
  // Every node but 0, in place of the program.
  [[noreturn]] virtual void serve() = 0;

  virtual uint64_t allocate(uint64_t count, uint64_t size, placement where) = 0; // 0 on failure.
  virtual void free(uint64_t address) = 0;
  virtual unsigned node_of(uint64_t address) = 0;

  virtual void load(std::span<const earth_part> parts) = 0;
  virtual void store(uint64_t address, const void *value, uint64_t size) = 0;
  virtual void move(uint64_t to, uint64_t from, uint64_t size) = 0;
  virtual void fill(uint64_t address, int byte, uint64_t size) = 0;
  virtual uint64_t exchange(uint64_t address, uint64_t size, uint64_t expected,
                            uint64_t desired) = 0;
  virtual void add(uint64_t address, uint64_t size, uint64_t term) = 0;
  virtual void gather(std::span<const earth_gather> lists) = 0;
  // Returns when all of this node's writes have arrived.
  virtual void fence() = 0;
  virtual bool should_migrate(uint64_t address) = 0;
  virtual void run_loop(const earth_global_loop &loop, uint64_t count, void *frame, uint64_t anchor,
                        int64_t stride) = 0;

  // A thread of a run. Returns when the new run has ended. With no node, it chooses one.
  virtual void invoke(const unsigned *on, earth_thread *thread, void *frame, uint64_t size) = 0;
  virtual void signal(unsigned on, earth_slot *slot, void *destination, const void *value,
                      uint64_t size) = 0;

protected:
  ~backend() = default;
};

// Atomic, on 1, 2, 4 or 8 bytes of this node.
template <class Update> uint64_t with_width(void *place, uint64_t size, Update update) {
  return size == 1   ? update(static_cast<uint8_t *>(place))
         : size == 2 ? update(static_cast<uint16_t *>(place))
         : size == 4 ? update(static_cast<uint32_t *>(place))
                     : update(static_cast<uint64_t *>(place));
}

inline uint64_t exchange_here(void *place, uint64_t size, uint64_t expected, uint64_t desired) {
  return with_width(place, size, [&]<class Word>(Word *word) -> uint64_t {
    return __sync_val_compare_and_swap(word, static_cast<Word>(expected),
                                       static_cast<Word>(desired));
  });
}

inline void add_here(void *place, uint64_t size, uint64_t term) {
  with_width(place, size, [&]<class Word>(Word *word) -> uint64_t {
    return __sync_fetch_and_add(word, static_cast<Word>(term));
  });
}

} // namespace earth::nodes

// Starts MPI. It does not return if that fails.
extern "C" [[gnu::visibility("default")]] earth::nodes::backend *
earth_open_nodes(const earth::nodes::services *runtime);
