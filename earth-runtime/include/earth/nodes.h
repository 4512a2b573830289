// EARTH's operations across nodes, for programs that use the runtime by hand. Such a program must
// be built by earthcc. docs/nodes.md has an example.
//
// Only a thread of a run may start an operation, and the run does not end before it has. Each
// returns at once, unless the buffers towards a node are full. A null slot is not signalled.
#ifndef EARTH_NODES_H
#define EARTH_NODES_H

#include <earth.h>
#include <earth/runtime.h>

#ifdef __cplusplus
extern "C" {
#endif

// From 0, where `main` runs, to earth_node_count() - 1. Anybody may ask.
unsigned earth_this_node(void);

// Each signals `slot` once the bytes have arrived. `earth_put` has read them when it returns.
void earth_get(void *to, const void EARTH_GLOBAL *from, size_t size, earth_slot *slot);
void earth_put(void EARTH_GLOBAL *to, const void *from, size_t size, earth_slot *slot);
void earth_block_move(void EARTH_GLOBAL *to, const void EARTH_GLOBAL *from, size_t size,
                      earth_slot *slot);

// Makes a run of `thread` on a node, with a copy of the frame that lasts as long. The thread sees
// what its invoker had written to global memory. If it throws, the job ends.
void earth_invoke(unsigned node, earth_thread *thread, const void *frame, size_t size);
// The same, on the node that has the fewest of this node's invocations.
void earth_invoke_anywhere(earth_thread *thread, const void *frame, size_t size);

// Signals a slot on `node`, whose run must have invoked the caller's, directly or not. Its thread
// sees what the caller had written to global memory.
void earth_signal_on(unsigned node, earth_slot *slot);
// First copies `size` bytes from `value` to `destination`, which is on that node.
void earth_signal_on_with(unsigned node, earth_slot *slot, void *destination, const void *value,
                          size_t size);

#ifdef __cplusplus
}
#endif

#endif
