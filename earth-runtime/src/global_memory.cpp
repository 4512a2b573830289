// The entry points for global memory. In a job they go to the back end. Otherwise it is plain
// memory.
#include "exports.h"
#include "job.h"
#include "os.h"

#include <cstdio>
#include <cstring>

namespace earth::runtime {
namespace {

// One for every 47-bit address.
constexpr auto plain_segments = [] {
  std::array<earth_segment, (uint64_t{1} << (47 - EARTH_SEGMENT_SHIFT))> segments{};
  segments.fill({.first = 0, .size = UINT64_MAX, .address = nullptr, .layout = {}});
  return segments;
}();

// NOLINTNEXTLINE(performance-no-int-to-ptr)
char *as_pointer(uint64_t address) { return reinterpret_cast<char *>(address); }
uint64_t address_of(const void *pointer) { return reinterpret_cast<uint64_t>(pointer); }

void *allocate(size_t count, size_t size, nodes::placement where) {
  if (job == nullptr)
    return std::calloc(count, size);
  const int before = errno;
  const uint64_t address = job->allocate(count, size, where);
  errno = address != 0 ? before : ENOMEM;
  return as_pointer(address);
}

} // namespace
} // namespace earth::runtime

using namespace earth;
using namespace earth::runtime;

constinit const earth_segment *earth_segments = plain_segments.data();
constinit int earth_has_nodes = 0;

// <earth.h> declares these only for earthcc.
#pragma GCC visibility push(default)
extern "C" {

void *earth_global_alloc(size_t count, size_t size) { return allocate(count, size, {}); }

void *earth_global_alloc_cyclic(size_t count, size_t size, size_t block) {
  return allocate(count, size, {nodes::placement::cyclic, block});
}

void *earth_global_alloc_on(size_t count, size_t size, unsigned node) {
  return allocate(count, size, {nodes::placement::one_node, node});
}

void earth_global_free(void *memory) {
  const errno_keeper keeper;
  job != nullptr ? job->free(address_of(memory)) : std::free(memory);
}

unsigned earth_node_count() { return job != nullptr ? job->node_count : 1; }
unsigned earth_node_of(const void *address) {
  return job != nullptr ? job->node_of(address_of(address)) : 0;
}
}
#pragma GCC visibility pop

void earth_global_load(const earth_part *parts, uint64_t count) {
  const errno_keeper keeper;
  if (job != nullptr)
    return job->load({parts, count});
  for (const earth_part &part : std::span(parts, count))
    std::memcpy(part.value, as_pointer(part.address), part.size);
}

void earth_global_store(uint64_t address, const void *value, uint64_t size) {
  const errno_keeper keeper;
  job != nullptr ? job->store(address, value, size)
                 : void(std::memcpy(as_pointer(address), value, size));
}

void earth_global_move(uint64_t to, uint64_t from, uint64_t size) {
  const errno_keeper keeper;
  job != nullptr ? job->move(to, from, size)
                 : void(std::memmove(as_pointer(to), as_pointer(from), size));
}

void earth_global_fill(uint64_t address, int byte, uint64_t size) {
  const errno_keeper keeper;
  job != nullptr ? job->fill(address, byte, size)
                 : void(std::memset(as_pointer(address), byte, size));
}

uint64_t earth_global_exchange(uint64_t address, uint64_t size, uint64_t expected,
                               uint64_t desired) {
  const errno_keeper keeper;
  return job != nullptr ? job->exchange(address, size, expected, desired)
                        : nodes::exchange_here(as_pointer(address), size, expected, desired);
}

void earth_global_add(uint64_t address, uint64_t size, uint64_t term) {
  const errno_keeper keeper;
  job != nullptr ? job->add(address, size, term) : nodes::add_here(as_pointer(address), size, term);
}

void earth_global_expose(uint64_t address, const char *function) {
  if (job != nullptr && address != 0)
    stop(function, "it was given a pointer to global memory; copy the bytes with memcpy first");
}

// Only earth_global_loop_run leads here, and only in a job.
void earth_global_gather(const earth_gather *lists, uint64_t count) {
  const errno_keeper keeper;
  job->gather({lists, count});
}

int earth_global_should_migrate(uint64_t address) {
  return job != nullptr && job->should_migrate(address) ? 1 : 0;
}

void earth_global_loop_run(const earth_global_loop *loop, uint64_t count, void *frame,
                           uint64_t anchor, int64_t stride) {
  if (job == nullptr)
    return earth_site_run(&loop->loop->head, nullptr, count, frame);
  job->run_loop(*loop, count, frame, anchor, stride);
}
