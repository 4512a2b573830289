#include "channels.h"

#include "spare_buffers.h"
#include "transport.h"

#include <chrono>
#include <mutex>

namespace earth::nodes {
namespace {

using clock = std::chrono::steady_clock;

// A message costs about as much as 8 KiB more in it.
constexpr size_t worth_a_message = 8 << 10;
constexpr std::chrono::microseconds longest_delay{200};
// Writers wait beyond this. Replies do not, but their requesters ask for only so much at a time.
constexpr size_t largest_backlog = 1 << 20;
constexpr size_t no_put = SIZE_MAX;

struct channel {
  std::mutex lock; // Guards these four.
  std::vector<char> outbox;
  size_t last_put = no_put; // Where the last record begins, if more bytes can be added to it.
  uint64_t writes_posted = 0;
  uint64_t writes_arrived = 0;

  // Relaxed: they only say when to send or wait.
  std::atomic<size_t> unsent{0};
  std::atomic<size_t> under_way{0};
  std::atomic<bool> has_reply{false}; // Somebody is waiting for it.

  // The SU's.
  clock::time_point due = clock::time_point::max();
  std::vector<char> inbox; // The start of a record that spans messages.

  void add(const record_head &head, bytes body, bytes rest);
  bool extend_last_put(const record_head &head, bytes body);
  bool has_room() const {
    const size_t waiting = unsent.load(std::memory_order_relaxed);
    return waiting < transport::message_size &&
           under_way.load(std::memory_order_relaxed) < largest_backlog;
  }
};

std::span<channel> channels;
std::mutex exchange_lock; // Besides the SU, the end of the job needs it.
bool is_closed = false;
auto &spare_streams = *new spare_buffers<char>;

void channel::add(const record_head &head, bytes body, bytes rest) {
  last_put = head.kind == handler::put ? outbox.size() : no_put;
  record_head whole = head;
  whole.length = body.size() + rest.size();
  for (const bytes part : {bytes_of(whole), body, rest})
    append(outbox, part);
}

bool channel::extend_last_put(const record_head &head, bytes body) {
  if (head.kind != handler::put || last_put == no_put)
    return false;
  record_head last;
  std::memcpy(&last, &outbox[last_put], sizeof last);
  if (last.place + last.length != head.place)
    return false;
  last.length += body.size();
  std::memcpy(&outbox[last_put], &last, sizeof last);
  append(outbox, body);
  return true;
}

bool send_if_due(unsigned node, bool sends_all) {
  channel &to = channels[node];
  const size_t size = to.unsent.load(std::memory_order_relaxed);
  if (size == 0)
    return false;
  to.due = std::min(to.due, clock::now() + longest_delay);
  if (!sends_all && !to.has_reply.load(std::memory_order_relaxed) && size < worth_a_message &&
      clock::now() < to.due)
    return false;
  std::vector<char> stream = spare_streams.take();
  {
    const std::lock_guard guard(to.lock);
    stream.swap(to.outbox);
    to.last_put = no_put;
    to.unsent.store(0, std::memory_order_relaxed);
    to.has_reply.store(false, std::memory_order_relaxed);
  }
  to.due = clock::time_point::max();
  to.under_way.fetch_add(stream.size(), std::memory_order_relaxed);
  transport::send(node, std::move(stream));
  return true;
}

bool send_what_is_due(bool sends_all) {
  bool has_sent = false;
  for (unsigned node = 0; node < node_count; ++node)
    has_sent |= send_if_due(node, sends_all);
  return has_sent;
}

// Returns what is left, which is less than a record.
bytes handle_records(unsigned from, bytes stream) {
  while (stream.size() >= sizeof(record_head)) {
    bytes rest = stream;
    const auto head = take<record_head>(rest);
    if (rest.size() < head.length)
      break;
    handle({head, from, take(rest, head.length)});
    stream = rest;
  }
  return stream;
}

void receive(unsigned from, bytes message) {
  std::vector<char> &inbox = channels[from].inbox;
  if (inbox.empty())
    return append(inbox, handle_records(from, message));
  append(inbox, message);
  inbox.erase(inbox.begin(), inbox.end() - std::ssize(handle_records(from, inbox)));
}

void count_as_sent(unsigned node, std::vector<char> stream) {
  channels[node].under_way.fetch_sub(stream.size(), std::memory_order_relaxed);
  stream.clear();
  spare_streams.give(std::move(stream));
}

} // namespace

void open_channels() { channels = {new channel[node_count], node_count}; }

void record::reply(bytes answer) const {
  post(from, {.token = token}, answer);
  channels[from].has_reply.store(true, std::memory_order_relaxed);
}

void post(unsigned node, record_head head, bytes body, bytes rest) {
  channel &to = channels[node];
  const std::lock_guard guard(to.lock);
  to.add(head, body, rest);
  to.unsent.store(to.outbox.size(), std::memory_order_relaxed);
}

void post_write(unsigned node, const record_head &head, bytes body) {
  channel &to = channels[node];
  if (!to.has_room())
    await([&] { return to.has_room(); }, wait::gather);
  const std::lock_guard guard(to.lock);
  if (!to.extend_last_put(head, body))
    to.add(head, body, {});
  ++to.writes_posted;
  to.unsent.store(to.outbox.size(), std::memory_order_relaxed);
}

uint64_t replies::expect(std::function<void(bytes)> read) {
  pending_.fetch_add(1, std::memory_order_relaxed); // The channel's lock publishes it.
  return reinterpret_cast<uint64_t>(&expected_.emplace_front(expectation{this, std::move(read)}));
}

void replies::await_all(wait kind) {
  if (!have_come())
    await([&] { return have_come(); }, kind);
  expected_.clear();
}

void replies::deliver(const record &reply) {
  const auto &expected =
      *reinterpret_cast<expectation *>(reply.token); // NOLINT(performance-no-int-to-ptr)
  expected.read(reply.body);
  expected.owner->pending_.fetch_sub(1, std::memory_order_release); // Now both may be gone.
}

void release_to(unsigned next) {
  replies fences;
  for (unsigned node = 0; node < node_count; ++node) {
    channel &to = channels[node];
    std::unique_lock guard(to.lock);
    const uint64_t posted = to.writes_posted;
    if (node == next || posted == to.writes_arrived)
      continue;
    guard.unlock();
    const auto confirm = [&to, posted](bytes) {
      const std::lock_guard again(to.lock);
      to.writes_arrived = std::max(to.writes_arrived, posted);
    };
    post(node, {.kind = handler::fence, .token = fences.expect(confirm)});
  }
  fences.await_all();
}

bool exchange_records(bool sends_all) {
  const std::lock_guard guard(exchange_lock);
  if (is_closed)
    return false;
  const bool has_sent = send_what_is_due(sends_all);
  const bool has_moved = transport::poll(count_as_sent, receive);
  return (has_moved && send_what_is_due(sends_all)) || has_moved || has_sent;
}

void close_channels() {
  const std::lock_guard guard(exchange_lock);
  if (std::exchange(is_closed, true))
    return;
  send_what_is_due(true);
  while (transport::is_sending())
    transport::poll(count_as_sent, [](unsigned, bytes) {});
  transport::close();
}

} // namespace earth::nodes
