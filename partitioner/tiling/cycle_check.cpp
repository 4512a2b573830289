// A cycle on a line turns twice. Its last tile is entered forwards and left backwards, a *backward
// violation*, and its first is entered backwards and left forwards, a *forward violation*. The
// paper gives up if there is either kind. Since a cycle needs both on one line, this is a little
// sharper.
#include "tiling/cycle_check.h"

namespace earth::tiling {
namespace {

std::string describe_tile(const std::vector<long> &coordinates) {
  std::string text;
  for (const long value : coordinates)
    text += (text.empty() ? "(" : ", ") + std::to_string(value);
  return text + ")";
}

std::vector<long> some_member(const isl::set &of) {
  return coordinates_of(of.project_out_all_params().sample_point());
}

} // namespace

isl::map tile_dependences(const isl::union_map &dependences, const isl::union_map &tile_of) {
  const isl::space tiles = tile_of.range().as_set().space();
  const isl::map all =
      dependences.apply_domain(tile_of).apply_range(tile_of).extract_map(tiles.map_from_set());
  return all.intersect(call(isl_map_lex_lt, tiles).unite(call(isl_map_lex_gt, tiles))).coalesce();
}

isl::map restrict_to_lines(const isl::map &between_tiles) {
  return between_tiles
      .intersect(same_prefix(between_tiles.space().domain(), between_tiles.domain_tuple_dim() - 1))
      .coalesce();
}

isl::set find_violations(const isl::map &restricted) {
  const isl::space tiles = restricted.space().domain();
  const isl::map forward = restricted.intersect(call(isl_map_lex_lt, tiles));
  const isl::map backward = restricted.intersect(call(isl_map_lex_gt, tiles));
  const isl::set backward_violations = forward.range().intersect(backward.domain());
  const isl::set forward_violations = backward.range().intersect(forward.domain());
  const isl::map later_on_line = restrict_to_lines(call(isl_map_lex_lt, tiles));
  return forward_violations.apply(later_on_line).intersect(backward_violations);
}

std::string describe_cycle(const isl::map &restricted) {
  const isl::map mutual = restricted.intersect(restricted.reverse());
  if (mutual.is_empty())
    return "tile " + describe_tile(some_member(find_violations(restricted))) +
           " might wait for itself";
  const std::vector<long> both = some_member(mutual.wrap().flatten());
  const auto middle = both.begin() + restricted.domain_tuple_dim();
  return "tiles " + describe_tile({both.begin(), middle}) + " and " +
         describe_tile({middle, both.end()}) + " would wait for each other";
}

} // namespace earth::tiling
