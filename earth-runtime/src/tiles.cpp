// Runs a tiled nest. A tile is enabled when its slot reaches zero, so no wavefront waits for
// another.
//
// Tiles gain from the cache and from vectors too, so they also run on one EU.
#include "blocking_pool.h"
#include "device.h"
#include "extents.h"
#include "join.h"
#include "placement.h"
#include "saturating.h"
#include "site.h"
#include "tile_table.h"
#include "trace.h"
#include "visit.h"

#include <algorithm>

namespace earth::runtime {
namespace {

// Fewer would fit the cache as they are, and would hardly overlap.
constexpr uint64_t fewest_tiles = 6;
// With vectors, for weighing tiles against the start of a GPU.
constexpr uint64_t cycles_per_nanosecond = 16;

class tile_run : public join {
public:
  tile_run(execution_unit &eu, const earth_tile_plan &plan, void *frame, const tile_table &table)
      : join(eu, table.tiles().size()), plan_(plan), frame_(frame), table_(table) {}

  // The first that is listed is enabled last, and so runs first.
  void launch(execution_unit &eu) {
    thread *sources = nullptr;
    for (tile &each : table_.tiles()) {
      each.run = run_tile;
      each.parent = this;
      if (each.predecessors == 0)
        each.next = std::exchange(sources, &each);
    }
    eu.threads_made.add(table_.tiles().size());
    while (sources != nullptr)
      enable(eu, *std::exchange(sources, sources->next));
  }

private:
  // Tiles set errno to one value if at all, so they need no positions.
  static uint64_t run_tile(thread &self, execution_unit &eu, start /*how*/) {
    auto &whole = static_cast<tile_run &>(*self.parent);
    const int64_t *coordinates = whole.table_.coordinates_of(static_cast<tile &>(self));
    {
      const trace_slice slice(whole.plan_.head);
      whole.attempt(0, *eu.error, [&] { whole.plan_.run(whole.frame_, coordinates); });
    }
    whole.signal_successors(eu, static_cast<tile &>(self));
    return 1;
  }

  // This EU goes on with the successor that is listed first, which is the nearest in memory.
  void signal_successors(execution_unit &eu, const tile &ended) const {
    tile *nearest = nullptr;
    table_.for_each_successor(ended, [&](tile &successor) {
      // Release publishes what we wrote; acquire gives the last signaller all the others.
      if (successor.slot.fetch_sub(1, std::memory_order_acq_rel) != 1)
        return;
      tile *other = nearest == nullptr || &successor < nearest ? std::exchange(nearest, &successor)
                                                               : &successor;
      if (other != nullptr)
        enable(eu, *other);
    });
    if (nearest != nullptr)
      enable(eu, *nearest);
  }

  const earth_tile_plan &plan_;
  void *const frame_;
  const tile_table &table_;
};

bool might_pay_on_device(const earth_tile_plan &plan, uint64_t count) {
  return !is_device_ruled_out() &&
         scale(count, plan.cycles, cycles_per_nanosecond * eu_count()) > device_start_time &&
         look_for_driver();
}

// The original nest may have threads in its inner loops, which beat a chain of tiles.
bool is_nearly_a_chain(uint64_t count, uint64_t longest_path) {
  return eu_count() > 1 && 2 * count < 3 * longest_path;
}

bool run_tiles(const earth_tile_plan &plan, void *frame, const tile_table &table) {
  visit current{.started = now()};
  const bool has_run = make_visit(current, [&](execution_unit &eu) {
    tile_run whole(eu, plan, frame, table);
    whole.launch(eu);
    drop(whole.wait(eu, nullptr));
  });
  learn_from_threads(plan.head, nullptr, 1, now() - current.started); // It forgets past refusals.
  return has_run;
}

} // namespace
} // namespace earth::runtime

using namespace earth::runtime;

int earth_tiles_open(const earth_tile_plan *plan, const earth_stay *stay, int64_t *credit) {
  hold_site_open(plan->head, credit);
  if (stay != nullptr && (is_device_forced() || status_of_device() == device_status::started))
    return 0;
  // A shelter may be left at any point, and its threads would have to be wound up.
  if (is_in_blocking_call() || this_shelter != nullptr)
    return 0;
  return this_eu == nullptr || !this_eu->running->is_allowance_spent() ? 1 : 0;
}

int earth_tiles_run(const earth_tile_plan *plan, const earth_stay *stay, void *frame,
                    const earth_extent *extents, uint64_t extent_count) {
  const uint64_t count = tile_table::count_tiles(*plan, frame);
  const bool has_cut_offs = !settings.stress;
  if (count > tile_table::most_tiles || (has_cut_offs && count < fewest_tiles) ||
      (stay != nullptr && might_pay_on_device(*plan, count)) || !are_apart({extents, extent_count}))
    return 0;
  tile_table table(*plan, frame, count);
  const uint64_t longest_path = table.connect();
  if (longest_path == 0 || (has_cut_offs && is_nearly_a_chain(count, longest_path)))
    return 0;
  return run_tiles(*plan, frame, table) ? 1 : 0;
}
