// The table of segments, which is alike on all nodes but for the part that each holds.
//
// A global address is 1, the segment's number, and an offset that starts in the middle of its
// range, so that an index far out of bounds still names its own segment. The top bit makes the
// processor refuse it as a plain address. A *place* is a segment's number and an offset in one
// node's part.
#pragma once

#include "channels.h"

namespace earth::nodes {

inline constexpr uint64_t largest_segment = uint64_t{1} << (EARTH_SEGMENT_SHIFT - 1);

// Blocks are dealt to the nodes in turn.
struct layout {
  uint64_t size = 0;
  uint64_t block = 1;
  uint32_t first_node = 0;
  uint32_t slot_size = 0; // Not 0 for a slab.
};

// The first bytes of a range, as far as they lie together on one node.
struct stretch {
  unsigned node;
  uint64_t place;
  uint64_t size;
};

struct segment {
  // As in earth_segment. `size` is 0 unless this node has exactly one block.
  uint64_t first, size;
  char *address;

  layout shape;
  uint64_t reciprocal; // Of the block, times 2^64. A division would take most of an access's time.
  bool is_live;

  uint64_t number() const;
  uint64_t base() const;
  bool contains(uint64_t at, uint64_t length) const;
  bool is_cyclic() const { return shape.size > shape.block * node_count; }
  uint64_t bytes_on(unsigned node) const;
  stretch locate(uint64_t at, uint64_t length) const;
};
static_assert(sizeof(segment) == sizeof(earth_segment));

inline segment *segments = nullptr;

inline segment &segment_at(uint64_t address_or_place) {
  return segments[(address_or_place >> EARTH_SEGMENT_SHIFT) % EARTH_SEGMENT_COUNT];
}

inline uint64_t offset_of(uint64_t place) { return place % (uint64_t{1} << EARTH_SEGMENT_SHIFT); }

inline uint64_t segment::number() const { return static_cast<uint64_t>(this - segments); }

inline uint64_t segment::base() const {
  return uint64_t{1} << 63 | number() << EARTH_SEGMENT_SHIFT | largest_segment;
}

inline bool segment::contains(uint64_t at, uint64_t length) const {
  return at - base() < shape.size && length <= shape.size - (at - base());
}

inline stretch segment::locate(uint64_t at, uint64_t length) const {
  const auto estimate = static_cast<uint64_t>(__uint128_t{at - base()} * reciprocal >> 64);
  const uint64_t index = estimate + (at - base() - estimate * shape.block >= shape.block ? 1 : 0);
  const uint64_t within = at - base() - index * shape.block;
  const uint64_t round = index < node_count ? 0 : index / node_count;
  const uint64_t turn = index - round * node_count + shape.first_node;
  return {static_cast<unsigned>(turn < node_count ? turn : turn - node_count),
          number() << EARTH_SEGMENT_SHIFT | (round * shape.block + within),
          std::min(length, shape.block - within)};
}

[[noreturn]] void refuse_access(const char *verb, uint64_t address, uint64_t size);

// Ends the job unless the range lies in one allocation. `verb` is such as "read".
inline const segment &checked_segment(const char *verb, uint64_t address, uint64_t size) {
  const segment &found = segment_at(address);
  if (!found.contains(address, size)) [[unlikely]]
    refuse_access(verb, address, size);
  return found;
}

// For a place on this node.
inline char *memory_at(uint64_t place) {
  const segment &found = segment_at(place);
  if (!found.is_live) [[unlikely]]
    fail("global memory was freed while it was in use");
  return found.address + offset_of(place);
}

void open_segments();

// These wait for all nodes. The first returns null if one has no memory, or the table is full.
const segment *create_segment(const layout &shape);
void drop_segment(const segment &unwanted);

void handle_create_segment(const record &request);
void handle_drop_segment(const record &request);

} // namespace earth::nodes
