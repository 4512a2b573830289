// By the theorem of Mullapudi and Bondhugula, "Tiling for Dynamic Scheduling", a tiling of k levels
// has no cycle if that of k - 1 has none, and level k makes none inside any of its tiles.
#include "tiling/levels.h"

#include "tiling/components.h"
#include "tiling/cycle_check.h"
#include "tiling/dependences.h"

#include <algorithm>

namespace earth::tiling {
namespace {

tiling with_level(tiling so_far, const level &next) {
  so_far.levels.push_back(next);
  return so_far;
}

isl::union_map inside_tiles(const tiling &so_far, isl::union_map dependences) {
  for (const level &each : so_far.levels)
    dependences = level_pairs(dependences, each.coordinate);
  return dependences;
}

isl::map restricted_dependences(const tiling &tried, const nest &of,
                                const isl::union_map &dependences) {
  return restrict_to_lines(tile_dependences(dependences, tried.tile_of(of)));
}

bool is_valid(const tiling &tried, const nest &of, const isl::union_map &dependences) {
  return find_violations(restricted_dependences(tried, of, dependences)).is_empty();
}

// The classic condition, which is far cheaper to test.
bool is_one_way(const hyperplane &along, const isl::union_map &dependences) {
  return falling_pairs(dependences, as_function(along)).is_empty() ||
         rising_pairs(dependences, as_function(along)).is_empty();
}

// Dependences turn round where two subscripts meet, so that is where statements are cut.
std::vector<isl::set> pieces_around_diagonal(const nest &of, const hyperplane &one,
                                             const hyperplane &other) {
  std::vector<isl::set> pieces;
  for (size_t index = 0; index < of.statements.size(); ++index) {
    const isl::pw_aff left = one[index];
    const isl::pw_aff right = other[index];
    for (const isl::set &side : {left.lt_set(right), left.eq_set(right), left.gt_set(right)})
      if (const isl::set piece = side.intersect(of.statements[index].domain); !piece.is_empty())
        pieces.push_back(piece);
  }
  return pieces;
}

std::optional<level> split_into(const std::vector<isl::set> &pieces, const isl::union_map &inside) {
  const auto components = ordered_components(pieces, inside);
  if (components.size() < 2)
    return std::nullopt;
  isl::union_pw_aff number = call(isl_union_pw_aff_empty_ctx, inside.ctx().get());
  for (size_t index = 0; index < components.size(); ++index)
    for (const size_t piece : components[index])
      number = number.union_add(constant(pieces[piece].space(), static_cast<long>(index))
                                    .intersect_domain(pieces[piece]));
  return level{number.coalesce(), {}, 0};
}

std::optional<tiling> split_and_cut(const tiling &so_far, const nest &of,
                                    const isl::union_map &dependences, const level &next) {
  const isl::union_map inside = inside_tiles(so_far, dependences);
  for (const level &outer : so_far.levels) {
    const std::optional<level> split =
        outer.along.empty()
            ? std::nullopt
            : split_into(pieces_around_diagonal(of, next.along, outer.along), inside);
    if (!split)
      continue;
    if (tiling tried = with_level(with_level(so_far, *split), next);
        is_valid(tried, of, dependences))
      return tried;
  }
  return std::nullopt;
}

std::optional<tiling> try_level(const tiling &so_far, const nest &of,
                                const isl::union_map &dependences, const hyperplane &along,
                                long size, long smallest) {
  if (tiling plain = with_level(so_far, cut_along(along, size));
      is_one_way(along, dependences) || is_valid(plain, of, dependences))
    return plain;
  if (auto split = split_and_cut(so_far, of, dependences, cut_along(along, size)))
    return split;
  while ((size /= 2) >= smallest)
    if (tiling halved = with_level(so_far, cut_along(along, size));
        is_valid(halved, of, dependences))
      return halved;
  return std::nullopt;
}

} // namespace

size_t tiling::cuts() const {
  return static_cast<size_t>(
      std::ranges::count_if(levels, [](const level &each) { return !each.along.empty(); }));
}

isl::union_map tiling::tile_of(const nest &within) const {
  isl::union_map tiles = isl::union_map::from_domain(within.instances());
  for (const level &each : levels)
    tiles = call(isl_union_map_flat_range_product, tiles, each.coordinate.as_union_map());
  return tiles;
}

level cut_along(const hyperplane &along, long size) {
  hyperplane coordinates;
  for (const isl::aff &function : along)
    coordinates.push_back(function.scale_down(size).floor());
  return {as_function(coordinates), along, size};
}

void add_level(tiling &so_far, const nest &of, const isl::union_map &dependences,
               const hyperplane &along, long size, long smallest) {
  if (std::optional<tiling> longer = try_level(so_far, of, dependences, along, size, smallest)) {
    so_far = std::move(*longer);
    return;
  }
  if (so_far.merged.empty())
    so_far.cycle = describe_cycle(
        restricted_dependences(with_level(so_far, cut_along(along, size)), of, dependences));
  so_far.merged.push_back(along);
}

} // namespace earth::tiling
