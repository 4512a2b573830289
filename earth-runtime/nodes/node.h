// The back end's vocabulary:
//
//   segment     One allocation of global memory, or a slab of small ones. Every node knows its
//   layout. record      A request or a reply. Records to one node arrive in order, many to a
//   message. invocation  A record that needs an EU on the node that gets it. share       The
//   iterations of a spread loop that one invocation runs.
//
// Memory is consistent at the points where threads pass from node to node. Before one, a node
// *releases*: it waits for its writes to third nodes. After one, a node *acquires*: it forgets what
// it has cached. Within a node, the order of its records and its one cache keep all OS threads in
// step.
//
// State is never destroyed, since other OS threads may be using it while the process exits.
#pragma once

#include <earth/node_backend.h>

#include <cstring>
#include <string>
#include <utility>
#include <vector>

namespace earth::nodes {

// Set while the library opens.
inline const services *runtime = nullptr;
inline unsigned this_node = 0;
inline unsigned node_count = 1;

// Says why on stderr, and ends the job with status 1.
[[noreturn]] void fail(const std::string &why);

template <class Test> void await(Test has_ended, wait kind) {
  runtime->await([](void *test) { return (*static_cast<Test *>(test))(); }, &has_ended, kind);
}

// All nodes run one binary, so values travel as they lie in memory.
using bytes = std::span<const char>;

inline bytes bytes_at(const void *first, size_t size) {
  return {static_cast<const char *>(first), size};
}
template <class Value> bytes bytes_of(const Value &value) { return bytes_at(&value, sizeof value); }

inline void append(std::vector<char> &to, bytes more) {
  to.insert(to.end(), more.begin(), more.end());
}

inline bytes take(bytes &from, size_t size) {
  return std::exchange(from, from.subspan(size)).first(size);
}

template <class Value> Value take(bytes &from) {
  Value value;
  std::memcpy(static_cast<void *>(&value), take(from, sizeof value).data(), sizeof value);
  return value;
}

} // namespace earth::nodes
