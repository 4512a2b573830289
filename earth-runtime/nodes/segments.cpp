#include "segments.h"

#include "read_cache.h"

#include <deque>
#include <mutex>
#include <optional>
#include <sys/mman.h>

namespace earth::nodes {
namespace {

constexpr uint64_t alignment = alignof(std::max_align_t);
constexpr uint64_t huge_page = 2 << 20;
// A freed number rests for this many frees, so that a dangling pointer is caught meanwhile.
constexpr size_t resting_numbers = 1024;

// Each node hands out its own fresh numbers, and those that it has freed.
std::mutex numbers_lock;
uint64_t numbers_taken = 0;
auto &freed_numbers = *new std::deque<uint64_t>;

std::optional<uint64_t> take_number() {
  const std::lock_guard guard(numbers_lock);
  // Plain addresses fall in the first few.
  const uint64_t fresh = 16 + numbers_taken * node_count + this_node;
  if (fresh < EARTH_SEGMENT_COUNT && freed_numbers.size() < resting_numbers) {
    ++numbers_taken;
    return fresh;
  }
  if (freed_numbers.empty())
    return std::nullopt;
  const uint64_t oldest = freed_numbers.front();
  freed_numbers.pop_front();
  return oldest;
}

// Global memory is often read at random.
void ask_for_huge_pages(char *memory, uint64_t size) {
  const uint64_t skipped = -reinterpret_cast<uint64_t>(memory) % huge_page;
  if (size >= skipped + huge_page)
    madvise(memory + skipped, (size - skipped) / huge_page * huge_page, MADV_HUGEPAGE);
}

bool fill_entry(segment &entry, const layout &shape) {
  entry.shape = shape;
  entry.reciprocal = UINT64_MAX / shape.block;
  entry.is_live = true;
  const uint64_t own_size = entry.bytes_on(this_node);
  if (own_size == 0)
    return true;
  const uint64_t own_offset =
      (this_node + node_count - shape.first_node) % node_count * shape.block;
  void *allocation = std::calloc(own_size + alignment, 1);
  if (allocation == nullptr)
    return false;
  entry.address = static_cast<char *>(allocation) + own_offset % alignment;
  ask_for_huge_pages(entry.address, own_size);
  entry.first = entry.base() + own_offset;
  entry.size = entry.is_cyclic() ? 0 : own_size;
  return true;
}

void clear_entry(segment &entry) {
  std::free(entry.address - reinterpret_cast<uint64_t>(entry.address) % alignment);
  entry = {};
  forget_cached_reads();
}

void ask_other_nodes(handler kind, const segment &about, bytes body,
                     const std::function<void(bytes)> &read) {
  replies answers;
  for (unsigned node = 0; node < node_count; ++node)
    if (node != this_node)
      post(node, {.kind = kind, .token = answers.expect(read), .place = about.base()}, body);
  answers.await_all();
}

} // namespace

uint64_t segment::bytes_on(unsigned node) const {
  const uint64_t round = shape.block * node_count;
  const uint64_t before = (node + node_count - shape.first_node) % node_count * shape.block;
  const uint64_t rest = shape.size % round;
  return shape.size / round * shape.block + std::min(shape.block, rest - std::min(rest, before));
}

void refuse_access(const char *verb, uint64_t address, uint64_t size) {
  const segment &nearest = segment_at(address);
  const std::string access = std::string("a ") + verb + " of " + std::to_string(size) + " bytes ";
  if (address < 4096)
    fail(access + "through a null global pointer");
  if (!nearest.is_live || address >> 63 == 0)
    fail(access + "is outside every global allocation: the pointer is freed, stray or not global");
  fail(access + "at offset " + std::to_string(static_cast<int64_t>(address - nearest.base())) +
       " is outside a global allocation of " + std::to_string(nearest.shape.size) + " bytes");
}

void open_segments() {
  void *table = mmap(nullptr, sizeof(segment) * EARTH_SEGMENT_COUNT, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (table == MAP_FAILED)
    fail("out of memory for the table of global allocations");
  segments = static_cast<segment *>(table);
}

const segment *create_segment(const layout &shape) {
  const std::optional<uint64_t> number = take_number();
  if (!number)
    return nullptr;
  segment &entry = segments[*number];
  bool is_whole = fill_entry(entry, shape);
  ask_other_nodes(handler::create_segment, entry, bytes_of(shape),
                  [&](bytes answer) { is_whole &= take<bool>(answer); });
  if (!is_whole)
    drop_segment(entry);
  return is_whole ? &entry : nullptr;
}

void drop_segment(const segment &unwanted) {
  ask_other_nodes(handler::drop_segment, unwanted, {}, [](bytes) {});
  clear_entry(segments[unwanted.number()]);
  const std::lock_guard guard(numbers_lock);
  freed_numbers.push_back(unwanted.number());
}

void handle_create_segment(const record &request) {
  bytes body = request.body;
  request.reply(bytes_of(fill_entry(segment_at(request.place), take<layout>(body))));
}

void handle_drop_segment(const record &request) {
  clear_entry(segment_at(request.place));
  request.reply();
}

} // namespace earth::nodes
