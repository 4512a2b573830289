// <earth/nodes.h>. Each operation is a thread that makes it, waits with its stack, and signals.
#include "by_hand.h"
#include "exports.h"
#include "job.h"
#include "os.h"

// Not in exports.h, since it brings the macros of <earth.h>.
#pragma GCC visibility push(default)
#include <earth/nodes.h>
#pragma GCC visibility pop

#include <cstring>
#include <new>

namespace earth::runtime {
namespace {

uint64_t address_of(const void *pointer) { return reinterpret_cast<uint64_t>(pointer); }

template <class Operation> void start_operation(earth_slot *slot, Operation operation) {
  struct record {
    Operation make;
    earth_slot *ended;
  };
  const auto thread = [](void *memory) {
    const record own = *static_cast<record *>(memory);
    earth_frame_free(memory, sizeof own);
    own.make();
    if (own.ended != nullptr)
      earth_signal(own.ended);
  };
  earth_spawn(thread, new (earth_frame_alloc(sizeof(record))) record{operation, slot});
}

void await_writes() {
  if (job != nullptr)
    job->fence();
}

void check_node(const char *function, unsigned node) {
  if (node >= (job != nullptr ? job->node_count : 1))
    stop(function, "there is no such node");
}

void start_invocation(bool is_placed, unsigned node, earth_thread *thread, const void *frame,
                      size_t size) {
  void *copy = earth_frame_alloc(size + 1);
  if (size > 0)
    std::memcpy(copy, frame, size);
  start_operation(nullptr, [=] {
    job != nullptr ? job->invoke(is_placed ? &node : nullptr, thread, copy, size)
                   : earth_run(thread, copy);
    earth_frame_free(copy, size + 1);
  });
}

} // namespace
} // namespace earth::runtime

using namespace earth::runtime;

unsigned earth_this_node() { return job != nullptr ? job->node : 0; }

void earth_get(void *to, const void *from, size_t size, earth_slot *slot) {
  start_operation(slot,
                  [part = earth_part{address_of(from), to, size}] { earth_global_load(&part, 1); });
}

void earth_put(void *to, const void *from, size_t size, earth_slot *slot) {
  earth_global_store(address_of(to), from, size);
  start_operation(slot, await_writes);
}

void earth_block_move(void *to, const void *from, size_t size, earth_slot *slot) {
  start_operation(slot, [=] {
    earth_global_move(address_of(to), address_of(from), size);
    await_writes();
  });
}

void earth_invoke(unsigned node, earth_thread *thread, const void *frame, size_t size) {
  check_node(__func__, node);
  start_invocation(true, node, thread, frame, size);
}

void earth_invoke_anywhere(earth_thread *thread, const void *frame, size_t size) {
  start_invocation(false, 0, thread, frame, size);
}

void earth_signal_on(unsigned node, earth_slot *slot) {
  earth_signal_on_with(node, slot, nullptr, nullptr, 0);
}

void earth_signal_on_with(unsigned node, earth_slot *slot, void *destination, const void *value,
                          size_t size) {
  check_node(__func__, node);
  if (node != earth_this_node())
    return job->signal(node, slot, destination, value, size);
  if (size > 0)
    std::memcpy(destination, value, size);
  signal_from_outside_run(slot);
}
