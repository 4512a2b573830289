// Work that one node asks of another's EUs. It needs a run to belong to: on node 0 that of any
// thread which is itself waiting for an invocation, since all others descend from those.
#pragma once

#include "channels.h"

namespace earth::nodes {

enum class task : uint32_t { thread, share, exit };

// The caller has released. `read` gets the result, once this node has acquired.
void start_invocation(unsigned node, task kind, bytes argument, replies &awaited,
                      const std::function<void(bytes)> &read);

// A thread of a run. Makes threads of other nodes' invocations until all that is awaited has come.
void host_invocations(const replies &awaited);

// See nodes::backend.
void invoke(const unsigned *on, earth_thread *thread, void *frame, uint64_t size);
void signal_on(unsigned node, earth_slot *slot, void *destination, bytes value);

void handle_invoke(const record &request);
void handle_signal(const record &request);

} // namespace earth::nodes
