#include "read_cache.h"

#include <mutex>

namespace earth::nodes {
namespace {

// Over loopback, a round trip with a line takes about a fifth longer than an empty one.
constexpr uint64_t line_size = 16 << 10;
constexpr int line_bits = 8;
constexpr uint64_t neighbourhood = 256;
constexpr int miss_bits = 6;

struct line {
  unsigned node = 0;
  uint64_t place = 0;
  uint64_t epoch = 0; // It is stale in any other.
  bool is_filling = false;
  char *data = nullptr;
};

std::mutex lock;
line lines[1 << line_bits];
uint64_t recent_misses[1 << miss_bits];
uint64_t epoch = 1;

uint64_t hash(unsigned node, uint64_t number) {
  return (number + (uint64_t{node} << 48)) * 0x9e3779b97f4a7c15;
}

line &line_for(unsigned node, uint64_t place) {
  return lines[hash(node, place / line_size) >> (64 - line_bits)];
}

bool holds(const line &entry, unsigned node, uint64_t place) {
  return entry.epoch == epoch && entry.node == node && entry.place == place - place % line_size;
}

bool is_near_recent_miss(const stretch &wanted) {
  const auto is_recent = [&](uint64_t number) {
    return recent_misses[hash(wanted.node, number) >> (64 - miss_bits)] ==
           hash(wanted.node, number);
  };
  const uint64_t number = wanted.place / neighbourhood;
  const bool is_near = is_recent(number) || is_recent(number - 1) || is_recent(number + 1);
  recent_misses[hash(wanted.node, number) >> (64 - miss_bits)] = hash(wanted.node, number);
  return is_near;
}

// The request is posted under the lock. So a write is either before it, or makes the line stale.
void start_filling(line &entry, const stretch &wanted, char *to, replies &awaited) {
  const uint64_t within = wanted.place % line_size;
  entry = {wanted.node, wanted.place - within, epoch, true,
           entry.data != nullptr ? entry.data : new char[line_size]};
  const auto read = [&entry, to, within, size = wanted.size](bytes data) {
    std::memcpy(to, &data[within], size);
    const std::lock_guard guard(lock);
    std::memcpy(entry.data, data.data(), data.size());
    entry.is_filling = false;
  };
  const uint64_t size =
      std::min(line_size, segment_at(wanted.place).bytes_on(wanted.node) - offset_of(entry.place));
  post(wanted.node, {handler::get, static_cast<uint32_t>(size), awaited.expect(read), entry.place});
}

} // namespace

bool read_through_cache(const stretch &wanted, char *to, replies &awaited) {
  if (wanted.place % line_size + wanted.size > line_size)
    return false;
  const std::lock_guard guard(lock);
  line &entry = line_for(wanted.node, wanted.place);
  if (!entry.is_filling && holds(entry, wanted.node, wanted.place)) {
    std::memcpy(to, entry.data + wanted.place % line_size, wanted.size);
    return true;
  }
  if (!is_near_recent_miss(wanted) || entry.is_filling)
    return false;
  start_filling(entry, wanted, to, awaited);
  return true;
}

void write_through_cache(const stretch &written, const char *value) {
  const std::lock_guard guard(lock);
  const uint64_t end = written.place + written.size;
  for (uint64_t place = written.place; place < end; place += line_size - place % line_size) {
    line &entry = line_for(written.node, place);
    if (!holds(entry, written.node, place))
      continue;
    if (entry.is_filling || value == nullptr)
      entry.epoch = 0;
    else
      std::memcpy(entry.data + place % line_size, value + (place - written.place),
                  std::min(end, entry.place + line_size) - place);
  }
}

void forget_cached_reads() {
  const std::lock_guard guard(lock);
  ++epoch;
}

} // namespace earth::nodes
