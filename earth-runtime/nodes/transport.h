// A stream of bytes to each node, over MPI. One caller at a time.
#pragma once

#include "node.h"

namespace earth::nodes::transport {

// Just under the 64 KiB that Open MPI sends over TCP without asking the receiver first.
inline constexpr size_t message_size = 60 << 10;

// Sets `this_node` and `node_count`. Returns how many nodes are on this host.
unsigned open();
void close();

void send(unsigned node, std::vector<char> stream);
// Calls `on_sent` for each stream that has left, and `on_arrival` for each message that has come.
// Returns whether there were any.
bool poll(void (*on_sent)(unsigned node, std::vector<char> stream),
          void (*on_arrival)(unsigned node, bytes message));

bool is_sending();
uint64_t messages_sent();

} // namespace earth::nodes::transport
