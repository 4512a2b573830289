// Records are gathered by destination, and sent by the SU: when they fill a good part of a message,
// when an EU has run dry, when there is a reply among them, or when they have waited long.
#pragma once

#include "node.h"

#include <atomic>
#include <forward_list>
#include <functional>

namespace earth::nodes {

struct record;

// A record names the function that its receiver calls. That runs in the SU, and must not wait.
enum class handler : uint32_t {
  reply,
  fence,
  get,
  gather,
  put,
  fill,
  add,
  exchange,
  create_segment,
  drop_segment,
  invoke,
  signal,
  stop,
};

struct record_head {
  handler kind = handler::reply;
  uint32_t detail = 0;
  uint64_t token = 0;  // For the reply, if one is expected.
  uint64_t place = 0;  // See segments.h.
  uint64_t length = 0; // Of the body. `post` sets it.
};

struct record : record_head {
  unsigned from = 0;
  bytes body;

  void reply(bytes answer = {}) const;
};

// open_nodes.cpp has the table.
void handle(const record &arrived);

void open_channels();

// Any OS thread, the SU's too. A body may be given in two parts.
void post(unsigned node, record_head head, bytes body = {}, bytes rest = {});
// For a record that changes memory and has no reply. Waits while the node's buffers are full.
void post_write(unsigned node, const record_head &head, bytes body);

// The replies that one thread awaits.
class replies {
public:
  // Returns the token for a request. The SU calls `read` with the body of its reply.
  uint64_t expect(std::function<void(bytes)> read = [](bytes) {});
  // Acquire pairs with deliver().
  bool have_come() const { return pending_.load(std::memory_order_acquire) == 0; }
  void await_all(wait kind = wait::reply);

  static void deliver(const record &reply);

private:
  struct expectation {
    replies *owner;
    std::function<void(bytes)> read;
  };

  std::forward_list<expectation> expected_;
  std::atomic<unsigned> pending_{0};
};

// Waits until this node's writes have arrived, but for those to `next`, where order does as much.
void release_to(unsigned next);

// Any OS thread, one at a time. Returns whether anything moved.
bool exchange_records(bool sends_all);
// Not from a handler. Sends what is left, and ends MPI.
void close_channels();

} // namespace earth::nodes
