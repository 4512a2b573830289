// The tiles of one visit, with their slots. Dependences are not stored: the plan lists them again
// whenever they are needed, so the memory is a few words for each tile.
#pragma once

#include "execution_unit.h"
#include "exports.h"
#include "os.h"

#include <span>

struct earth_tile_list {
  void (*add)(earth_tile_list &self, const int64_t *tile);
};

namespace earth::runtime {

struct tile : thread {
  std::atomic<uint32_t> slot{0};
  uint32_t predecessors = 0;
  uint32_t wave = 0; // How many tiles there are on the longest path to it.
};

// Calls `list(names)`, and `add(coordinates)` for each tile that this names.
template <class List, class Add> void for_each_named(List list, Add add) {
  struct receiver : earth_tile_list {
    Add &target;
  } names{{[](earth_tile_list &self, const int64_t *named) {
            static_cast<receiver &>(self).target(named);
          }},
          add};
  list(&names);
}

class tile_table {
public:
  static constexpr uint64_t most_tiles = 1 << 26;

  static uint64_t count_tiles(const earth_tile_plan &plan, void *frame);

  // `count` is at most `most_tiles`.
  tile_table(const earth_tile_plan &plan, void *frame, uint64_t count);

  // Sets the slots. Returns how many tiles the longest path has, or 0 if there is no memory.
  [[nodiscard]] uint64_t connect();

  std::span<tile> tiles() const { return {tiles_.get(), count_}; }
  const int64_t *coordinates_of(const tile &member) const {
    return &coordinates_[static_cast<size_t>(&member - tiles_.get()) * plan_.levels];
  }

  // Any EU.
  template <class Visit> void for_each_successor(const tile &of, Visit visit) const {
    for_each_named(
        [&](earth_tile_list *names) { plan_.list_successors(frame_, coordinates_of(of), names); },
        [&](const int64_t *named) { visit(find(named)); });
  }

private:
  uint32_t &bucket_of(const int64_t *coordinates) const;
  tile &find(const int64_t *coordinates) const;
  void fill();
  uint64_t longest_path();

  const earth_tile_plan &plan_;
  void *const frame_;
  const uint64_t count_;
  const uint64_t bucket_count_;
  const buffer<tile> tiles_;
  const buffer<int64_t> coordinates_;
  const buffer<uint32_t> buckets_; // Open addressing. Each is 1 more than a tile's index, or 0.
};

} // namespace earth::runtime
