// Runs a tiled nest. A tile is enabled when its slot reaches zero, so no wavefront waits for
// another.
//
// Tiles that gain from the cache or from vectors also run on one EU.
#include "blocking_pool.h"
#include "device.h"
#include "extents.h"
#include "history_words.h"
#include "join.h"
#include "placement.h"
#include "saturating.h"
#include "site.h"
#include "tile_policy.h"
#include "tile_table.h"
#include "trace.h"
#include "visit.h"

#include <algorithm>

namespace earth::runtime {
namespace {

// Fewer would fit the cache as they are, and would hardly overlap.
constexpr uint64_t fewest_tiles = 6;
// Of tiles that gain nothing alone. A single visit of a millisecond loses by starting another EU.
constexpr uint64_t fewest_cycles_to_share = 16'000'000;
// On one EU with 32 MiB of third-level cache, tiles of a stencil over three grids take 1.1 times as
// long as its loops at 6 MB, 0.7 at 24 MB and 0.5 at 96 MB.
constexpr uint64_t largest_in_cache = 16 << 20;
// With vectors, for weighing tiles against the start of a GPU.
constexpr uint64_t cycles_per_nanosecond = 16;
// The most that tiles gain on one EU, roughly. Zuker's recurrence gains tenfold.
constexpr uint64_t best_speedup_alone = 16;

static_assert(sizeof(tile_history) == EARTH_TILE_HISTORY_WORDS * sizeof(uint64_t));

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

bool are_other_eus_of_use() {
  return eu_count() > 1 && (this_eu == nullptr || this_eu->ready.size() < int64_t{eu_count()});
}

bool gains_alone(const earth_tile_plan &plan, std::span<const earth_extent> extents) {
  if (plan.gain_alone != EARTH_TILES_GAIN_IF_LARGE)
    return plan.gain_alone != EARTH_TILES_GAIN_NEVER;
  uint64_t bytes = 0;
  for (const earth_extent &each : extents)
    bytes = sum(bytes, scale(static_cast<uint64_t>(std::max<int64_t>(each.end - each.begin, 0)),
                             std::max<uint64_t>(each.rows, 1)));
  return bytes > largest_in_cache;
}

// One call of earth_tiles_run.
struct offer {
  const earth_tile_plan &plan;
  void *frame;
  std::span<const earth_extent> extents;
  uint64_t count;
  bool gains_alone;
};

bool is_worth_connecting(const offer &offered) {
  return offered.count >= fewest_tiles &&
         (offered.gains_alone ||
          (are_other_eus_of_use() &&
           scale(offered.count, offered.plan.cycles) >= fewest_cycles_to_share));
}

// The original nest may have threads in its inner loops, which beat a chain of tiles. Those that
// only share the work out must be more than two abreast, since the last may be nearly empty.
bool is_nearly_a_chain(const offer &offered, uint64_t longest_path) {
  return offered.gains_alone ? 2 * offered.count < 3 * longest_path
                             : offered.count <= 2 * longest_path;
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

bool may_lose(const earth_tile_plan &plan) {
  return !settings.stress && plan.gain_alone != EARTH_TILES_GAIN_ASSUMED;
}

bool connect_and_run(const offer &offered) {
  if (!are_apart(offered.extents))
    return false;
  tile_table table(offered.plan, offered.frame, offered.count);
  const uint64_t longest_path = table.connect();
  return longest_path != 0 &&
         !(may_lose(offered.plan) && is_nearly_a_chain(offered, longest_path)) &&
         run_tiles(offered.plan, offered.frame, table);
}

bool run_if_faster(const offer &offered) {
  const tile_visit current{reinterpret_cast<uintptr_t>(&this_eu), offered.count, now(),
                           eu_count() * (offered.gains_alone ? best_speedup_alone : 1)};
  auto history = read_words<tile_history>(offered.plan.history);
  const bool has_run = choose_tiles(history, current) && connect_and_run(offered);
  if (has_run)
    record_tiles(history, current, now());
  write_words(offered.plan.history, history);
  return has_run;
}

} // namespace
} // namespace earth::runtime

using namespace earth::runtime;

int earth_tiles_open(const earth_tile_plan *plan, const earth_stay *stay, int64_t *credit) {
  hold_site_open(plan->head, credit);
  if (!settings.stress && plan->gain_alone == EARTH_TILES_GAIN_NEVER && eu_count() == 1) {
    close_site(plan->head, credit);
    return 0;
  }
  if (stay != nullptr && (is_device_forced() || status_of_device() == device_status::started))
    return 0;
  // A shelter may be left at any point, and its threads would have to be wound up.
  if (is_in_blocking_call() || this_shelter != nullptr)
    return 0;
  return this_eu == nullptr || !this_eu->running->is_allowance_spent() ? 1 : 0;
}

int earth_tiles_run(const earth_tile_plan *plan, const earth_stay *stay, void *frame,
                    const earth_extent *extents, uint64_t extent_count) {
  const std::span all(extents, extent_count);
  const offer offered{*plan, frame, all, tile_table::count_tiles(*plan, frame),
                      gains_alone(*plan, all)};
  if (offered.count > tile_table::most_tiles ||
      (!settings.stress && !is_worth_connecting(offered)) ||
      (stay != nullptr && might_pay_on_device(*plan, offered.count)))
    return 0;
  // Inside a thread, the time from one visit to the next says nothing.
  const bool is_timed = may_lose(*plan) && this_eu == nullptr;
  return (is_timed ? run_if_faster(offered) : connect_and_run(offered)) ? 1 : 0;
}
