#include "tile_table.h"

#include <algorithm>
#include <bit>

namespace earth::runtime {

uint64_t tile_table::count_tiles(const earth_tile_plan &plan, void *frame) {
  uint64_t count = 0;
  for_each_named([&](earth_tile_list *names) { plan.list_tiles(frame, names); },
                 [&](const int64_t *) { ++count; });
  return count;
}

tile_table::tile_table(const earth_tile_plan &plan, void *frame, uint64_t count)
    : plan_(plan), frame_(frame), count_(count), bucket_count_(std::bit_ceil(2 * count + 2)),
      tiles_(count), coordinates_(count * plan.levels), buckets_(bucket_count_) {}

uint32_t &tile_table::bucket_of(const int64_t *coordinates) const {
  constexpr uint64_t golden_ratio = 0x9e3779b97f4a7c15;
  uint64_t hash = 0;
  for (const int64_t coordinate : std::span(coordinates, plan_.levels))
    hash = (std::rotl(hash, 21) + static_cast<uint64_t>(coordinate)) * golden_ratio;
  for (hash >>= 32;; ++hash) {
    uint32_t &bucket = buckets_[hash & (bucket_count_ - 1)];
    if (bucket == 0 ||
        std::equal(coordinates, coordinates + plan_.levels, coordinates_of(tiles_[bucket - 1])))
      return bucket;
  }
}

tile &tile_table::find(const int64_t *coordinates) const {
  const uint32_t bucket = bucket_of(coordinates);
  if (bucket == 0)
    stop("earth_tiles_run", "a tile has a successor that was not listed");
  return tiles_[bucket - 1];
}

void tile_table::fill() {
  std::fill_n(buckets_.get(), bucket_count_, 0);
  uint32_t filled = 0;
  for_each_named([&](earth_tile_list *names) { plan_.list_tiles(frame_, names); },
                 [&](const int64_t *named) {
                   new (&tiles_[filled]) tile;
                   std::copy_n(named, plan_.levels, &coordinates_[filled * plan_.levels]);
                   bucket_of(named) = ++filled;
                 });
}

// A dry run. Slots are relaxed throughout: no other EU knows the tiles yet.
uint64_t tile_table::longest_path() {
  thread *ready = nullptr;
  for (tile &each : tiles())
    if (each.predecessors == 0)
      each.next = std::exchange(ready, &each);
  uint32_t longest = 0;
  uint64_t reached = 0;
  for (; ready != nullptr; ++reached) {
    auto &from = static_cast<tile &>(*std::exchange(ready, ready->next));
    longest = std::max(longest, ++from.wave);
    for_each_successor(from, [&](tile &to) {
      to.wave = std::max(to.wave, from.wave);
      const uint32_t signals = to.slot.load(std::memory_order_relaxed) + 1;
      to.slot.store(signals, std::memory_order_relaxed); // It ends as the run must begin.
      if (signals == to.predecessors)
        to.next = std::exchange(ready, &to);
    });
  }
  if (reached != count_)
    stop("earth_tiles_run", "the graph of tiles has a cycle");
  return longest;
}

uint64_t tile_table::connect() {
  if (tiles_.get() == nullptr || coordinates_.get() == nullptr || buckets_.get() == nullptr)
    return 0;
  fill();
  for (const tile &from : tiles())
    for_each_successor(from, [](tile &to) { ++to.predecessors; });
  return longest_path();
}

} // namespace earth::runtime

void earth_name_tile(earth_tile_list *list, const int64_t *tile) { list->add(*list, tile); }
