#include "accesses.h"

#include "read_cache.h"

namespace earth::nodes {
namespace {

constexpr uint64_t longest_record = 256 << 10;
// What one thread may have asked for and not yet received.
constexpr uint64_t read_window = 1 << 20;
constexpr uint64_t cost_of_a_request = 64; // In the same terms.

// Calls `visit(stretch, offset in the range)`.
template <class Visit>
void for_each_stretch(const char *verb, uint64_t address, uint64_t size, Visit visit) {
  if (size == 0)
    return;
  const segment &in = checked_segment(verb, address, size);
  for (uint64_t done = 0; done < size;) {
    const stretch next = in.locate(address + done, std::min(size - done, longest_record));
    visit(next, std::exchange(done, done + next.size));
  }
}

stretch locate_atomic(uint64_t address, uint64_t size) {
  const stretch word = checked_segment("write", address, size).locate(address, size);
  if (word.size != size)
    fail("an atomic operation lies across two nodes; allocate elements of its size");
  return word;
}

} // namespace

void load(std::span<const earth_part> parts) {
  replies awaited;
  uint64_t asked = 0;
  for (const earth_part &part : parts)
    for_each_stretch("read", part.address, part.size, [&](const stretch &from, uint64_t offset) {
      char *to = static_cast<char *>(part.value) + offset;
      if (from.node == this_node)
        std::memcpy(to, memory_at(from.place), from.size);
      if (from.node == this_node || read_through_cache(from, to, awaited))
        return;
      const auto read = [to](bytes data) { std::memcpy(to, data.data(), data.size()); };
      post(from.node,
           {handler::get, static_cast<uint32_t>(from.size), awaited.expect(read), from.place});
      remote_reads.fetch_add(1, std::memory_order_relaxed);
      asked += from.size + cost_of_a_request;
      if (asked >= read_window) {
        awaited.await_all(wait::gather);
        asked = 0;
      }
    });
  awaited.await_all();
}

void store(uint64_t address, const void *value, uint64_t size) {
  for_each_stretch("write", address, size, [&](const stretch &to, uint64_t offset) {
    const char *from = static_cast<const char *>(value) + offset;
    if (to.node == this_node) {
      std::memcpy(memory_at(to.place), from, to.size);
      return;
    }
    post_write(to.node, {.kind = handler::put, .place = to.place}, {from, to.size});
    write_through_cache(to, from);
  });
}

void move(uint64_t to, uint64_t from, uint64_t size) {
  if (size == 0)
    return;
  checked_segment("read", from, size);
  checked_segment("write", to, size);
  std::vector<char> buffer(std::min(size, read_window));
  for (uint64_t done = 0; done < size; done += buffer.size()) {
    const uint64_t length = std::min<uint64_t>(buffer.size(), size - done);
    const uint64_t offset = to > from ? size - done - length : done;
    const earth_part part{from + offset, buffer.data(), length};
    load({&part, 1});
    store(to + offset, buffer.data(), length);
  }
}

void fill(uint64_t address, int byte, uint64_t size) {
  for_each_stretch("write", address, size, [&](const stretch &to, uint64_t) {
    if (to.node == this_node) {
      std::memset(memory_at(to.place), byte, to.size);
      return;
    }
    post_write(to.node,
               {.kind = handler::fill, .detail = static_cast<uint32_t>(to.size), .place = to.place},
               bytes_of(byte));
    write_through_cache(to, nullptr);
  });
}

// It may be a lock's, so it both releases and acquires.
uint64_t exchange(uint64_t address, uint64_t size, uint64_t expected, uint64_t desired) {
  const stretch word = locate_atomic(address, size);
  release_to(word.node);
  uint64_t old = 0;
  if (word.node == this_node) {
    old = exchange_here(memory_at(word.place), size, expected, desired);
    runtime->poll(/*is_urgent=*/false); // The caller may be waiting for another node to change it.
  } else {
    replies awaited;
    const uint64_t token = awaited.expect([&](bytes answer) { old = take<uint64_t>(answer); });
    post(word.node, {handler::exchange, static_cast<uint32_t>(size), token, word.place},
         bytes_of(expected), bytes_of(desired));
    awaited.await_all();
  }
  forget_cached_reads();
  return old;
}

void add(uint64_t address, uint64_t size, uint64_t term) {
  const stretch word = locate_atomic(address, size);
  if (word.node == this_node)
    return add_here(memory_at(word.place), size, term);
  post_write(word.node,
             {.kind = handler::add, .detail = static_cast<uint32_t>(size), .place = word.place},
             bytes_of(term));
  write_through_cache(word, nullptr);
}

void handle_get(const record &request) {
  request.reply({memory_at(request.place), request.detail});
}

void handle_put(const record &request) {
  std::memcpy(memory_at(request.place), request.body.data(), request.body.size());
}

void handle_fill(const record &request) {
  bytes body = request.body;
  std::memset(memory_at(request.place), take<int>(body), request.detail);
}

void handle_exchange(const record &request) {
  bytes body = request.body;
  const auto [expected, desired] = take<std::array<uint64_t, 2>>(body);
  request.reply(
      bytes_of(exchange_here(memory_at(request.place), request.detail, expected, desired)));
}

void handle_add(const record &request) {
  bytes body = request.body;
  add_here(memory_at(request.place), request.detail, take<uint64_t>(body));
}

} // namespace earth::nodes
