// Three sources of hyperplanes are tried, until one tiles every loop:
//
//   1. The subscripts, under the paper's condition alone.
//   2. isl's scheduler, which skews until no dependence goes backwards: the classic condition.
//   3. Both again with a reduction turned round, if there is no useful tiling otherwise.
#include "tiling/tiling.h"

#include "tiling/natural_hyperplanes.h"
#include "tiling/skewing.h"

#include <algorithm>

namespace earth::tiling {
namespace {

constexpr long smallest_size = 4;

tiling cut_nest(const nest &of, const isl::union_map &dependences, const band &chosen,
                const size_limits &limits) {
  tiling tiles;
  if (chosen.parts)
    tiles.levels.push_back({as_function(*chosen.parts), {}, 0});
  const std::vector<long> sizes = choose_sizes(of, dependences, chosen.hyperplanes, limits);
  for (size_t level = 0; level < sizes.size(); ++level)
    add_level(tiles, of, dependences, chosen.hyperplanes[level], sizes[level],
              limits.fixed_size != 0 ? 1 : smallest_size);
  return tiles;
}

// The scheduler may lay a heavy statement flat, so that a tile holds whole rows of it.
size_t fewest_loops_cut(const nest &of, const tiling &tiles) {
  size_t fewest = tiles.cuts();
  for (const size_t index : of.widest(of.all())) {
    std::vector<linear_form> independent;
    for (const level &each : tiles.levels)
      if (!each.along.empty() &&
          find_direction(linear_part(each.along[index]), independent, of.statements[index].depth()))
        independent.push_back(linear_part(each.along[index]));
    fewest = std::min(fewest, independent.size());
  }
  return fewest;
}

tiled_nest tile_as_ordered(const nest &of, const isl::union_map &dependences,
                           const size_limits &limits) {
  const tiling natural =
      cut_nest(of, dependences, {std::nullopt, natural_hyperplanes(of, of.all())}, limits);
  const size_t natural_cuts = fewest_loops_cut(of, natural);
  if (natural_cuts >= of.dominant().depth())
    return {of, dependences, natural};
  const tiling skewed = cut_nest(of, dependences, find_band(of, dependences), limits);
  return {of, dependences, fewest_loops_cut(of, skewed) > natural_cuts ? skewed : natural};
}

// The first iteration may have to stay first, as when it reads the very element that it updates.
std::vector<nest> with_reduction_reversed(const nest &of) {
  const size_t index = of.dominant(of.all());
  const statement &dominant = of.statements[index];
  const auto shares_loop = [&](const statement &other) {
    return &other != &dominant && other.loops_shared_with(dominant) == dominant.depth();
  };
  if (!dominant.has_updates() || std::ranges::any_of(of.statements, shares_loop))
    return {};
  const isl::union_map relaxed = find_relaxed_dependences(of);
  std::vector<nest> valid;
  for (const turn_order turns : {turn_order::backwards, turn_order::first_then_backwards}) {
    nest reversed = of;
    reversed.statements[index].turns = turns;
    const isl::union_map order = reversed.program_order();
    if (relaxed.is_subset(call(isl_union_map_lex_lt_union_map, order, order)))
      valid.push_back(std::move(reversed));
  }
  return valid;
}

// As a matrix product reads the whole of one matrix for each row of the other.
bool rereads_a_matrix(const statement &dominant) {
  for (const access &touch : dominant.accesses) {
    std::vector<bool> is_used(dominant.depth());
    for (unsigned position = 0; touch.subscripts && position < touch.subscripts->size();
         ++position) {
      const linear_form form = linear_part(touch.subscripts->at(static_cast<int>(position)));
      for (unsigned counter = 0; counter < dominant.depth(); ++counter)
        is_used[counter] = is_used[counter] || form[counter] != 0;
    }
    if (std::count(std::ranges::find(is_used, false), is_used.end(), true) >= 2)
      return true;
  }
  return false;
}

} // namespace

std::string tiled_nest::describe() const {
  const size_t index = code.dominant(code.all());
  std::string sizes;
  std::string hyperplanes;
  for (const level &each : tiles.levels) {
    if (each.along.empty())
      continue;
    sizes += (sizes.empty() ? "" : " x ") + std::to_string(each.size);
    hyperplanes +=
        (hyperplanes.empty() ? "" : ", ") + earth::tiling::describe(linear_part(each.along[index]));
  }
  std::string text = sizes + " along (" + hyperplanes + ")";
  if (tiles.cuts() < tiles.levels.size())
    text += ", with its index set split";
  for (const hyperplane &along : tiles.merged)
    text += ", merged along " + earth::tiling::describe(linear_part(along[index]));
  return is_reversed ? text + ", with a reduction reversed" : text;
}

std::string tiled_nest::describe_cycle() const {
  const hyperplane &along = tiles.merged.front();
  return "along " + earth::tiling::describe(linear_part(along[code.dominant(code.all())])) + ", " +
         tiles.cycle;
}

double tiled_nest::cycles() const {
  double total = code.dominant().cycles;
  for (const level &each : tiles.levels)
    total *= static_cast<double>(std::max(each.size, 1L));
  return total;
}

bool may_gain_from_tiles(const nest &of, const dependences &found) {
  if (is_carried_by_all_loops(of, found.flow, 0))
    return true;
  // Other dependences come of scratch arrays, of which a loop's threads have their own.
  return !is_carried_by_all_loops(of, found.all, 0) && rereads_a_matrix(of.dominant());
}

tiled_nest choose_tiling(const nest &of, const isl::union_map &dependences,
                         const size_limits &limits) {
  tiled_nest best = tile_as_ordered(of, dependences, limits);
  if (best.is_useful())
    return best;
  for (const nest &reversed : with_reduction_reversed(of)) {
    tiled_nest tried = tile_as_ordered(reversed, find_dependences(reversed).all, limits);
    tried.is_reversed = true;
    if (tried.is_useful())
      return tried;
  }
  return best;
}

} // namespace earth::tiling
