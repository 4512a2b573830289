// A segment costs a round trip to every node, which a tree of small records cannot afford. So once
// a node has made many small allocations, it cuts the rest from slabs, with no message. An access
// that overruns one of those is caught only at the slab's end.
#include "heap.h"

#include "accesses.h"
#include "segments.h"

#include <map>
#include <mutex>

namespace earth::nodes {
namespace {

constexpr uint64_t largest_slot = 4096;
constexpr uint64_t slot_granule = alignof(std::max_align_t);
constexpr uint64_t slab_size = 256 << 10;
constexpr unsigned small_segments = 256;
constexpr unsigned any_node = UINT32_MAX;

// Of one size, for one node or for any.
struct slots {
  std::vector<std::pair<uint64_t, uint64_t>> unused; // Ranges of slabs.
  std::vector<uint64_t> freed;
};

std::mutex lock;
auto &slots_by_size_and_node = *new std::map<std::pair<uint64_t, unsigned>, slots>;

// Relaxed: any value gives a valid placement.
std::atomic<unsigned> small_allocations{0};
std::atomic<unsigned> turn{0};

unsigned choose(unsigned node) {
  return node != any_node ? node
                          : (this_node + turn.fetch_add(1, std::memory_order_relaxed)) % node_count;
}

uint64_t base_of(const segment *made) { return made != nullptr ? made->base() : 0; }

uint64_t take_freed(uint64_t size, unsigned node) {
  const std::lock_guard guard(lock);
  for (auto each = slots_by_size_and_node.lower_bound({size, node == any_node ? 0 : node});
       each != slots_by_size_and_node.end() && each->first <= std::pair(size, node); ++each)
    if (std::vector<uint64_t> &freed = each->second.freed; !freed.empty()) {
      const uint64_t address = freed.back();
      freed.pop_back();
      return address;
    }
  return 0;
}

uint64_t take_slot(uint64_t size, unsigned node) {
  if (const uint64_t address = take_freed(size, node)) {
    fill(address, 0, size);
    return address;
  }
  std::unique_lock guard(lock);
  auto &unused = slots_by_size_and_node[{size, node}].unused;
  if (unused.empty()) {
    guard.unlock();
    const uint64_t length = slab_size / size * size;
    const uint64_t base =
        base_of(create_segment({length, length, choose(node), static_cast<uint32_t>(size)}));
    if (base == 0)
      return 0;
    guard.lock();
    unused.emplace_back(base, base + length);
  }
  const uint64_t address = std::exchange(unused.back().first, unused.back().first + size);
  if (unused.back().first == unused.back().second)
    unused.pop_back();
  return address;
}

} // namespace

uint64_t allocate(uint64_t count, uint64_t size, placement where) {
  uint64_t total = 0;
  if (__builtin_mul_overflow(count, size, &total) || total >= largest_segment)
    return 0;
  // What a spread loop allocates stays where it was made.
  const unsigned node = where.kind == placement::one_node
                            ? static_cast<unsigned>(where.argument % node_count)
                        : runtime->is_in_spread_loop() ? this_node
                                                       : any_node;
  if (total <= largest_slot && where.kind != placement::cyclic &&
      small_allocations.load(std::memory_order_relaxed) >= small_segments)
    return take_slot(
        std::max((total + slot_granule - 1) / slot_granule, uint64_t{1}) * slot_granule, node);
  small_allocations.fetch_add(total <= largest_slot ? 1 : 0, std::memory_order_relaxed);
  if (where.kind == placement::one_node || count == 1 || total == 0 || node_count == 1)
    return base_of(create_segment({total, std::max(total, uint64_t{1}), choose(node)}));
  const uint64_t in_block = where.kind == placement::cyclic
                                ? std::clamp<uint64_t>(where.argument, 1, count)
                                : (count + node_count - 1) / node_count;
  return base_of(create_segment({total, in_block * size}));
}

void free_allocation(uint64_t address) {
  if (address == 0)
    return;
  const segment &found = segment_at(address);
  const uint64_t slot_size = found.shape.slot_size;
  if (!found.is_live || (slot_size == 0 ? address != found.base()
                                        : !found.contains(address, slot_size) ||
                                              (address - found.base()) % slot_size != 0))
    fail("earth_global_free was given a pointer that is not that of a live global allocation");
  if (slot_size == 0)
    return drop_segment(found);
  const std::lock_guard guard(lock);
  slots_by_size_and_node[{slot_size, found.shape.first_node}].freed.push_back(address);
}

} // namespace earth::nodes
