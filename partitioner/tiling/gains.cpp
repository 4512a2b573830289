#include "tiling/gains.h"

#include "tiling/natural_hyperplanes.h"

#include <algorithm>

namespace earth::tiling {
namespace {

// The innermost loop crosses rows if it moves any subscript but the last.
bool crosses_rows(const access &touch, unsigned depth) {
  for (int position = 0; position + 1 < static_cast<int>(touch.subscripts->size()); ++position)
    if (linear_part(touch.subscripts->at(position))[depth - 1] != 0)
      return true;
  return false;
}

bool never_revisits(const access &touch, unsigned depth) {
  std::vector<linear_form> independent;
  for (int position = 0; position < static_cast<int>(touch.subscripts->size()); ++position)
    if (linear_form form = linear_part(touch.subscripts->at(position));
        find_direction(form, independent, depth))
      independent.push_back(std::move(form));
  return independent.size() == depth;
}

} // namespace

gain find_gain(const nest &of, const isl::union_map &dependences) {
  const statement &dominant = of.dominant();
  const auto some_access = [&](auto holds) {
    return std::ranges::any_of(dominant.accesses, [&](const access &touch) {
      return touch.subscripts && holds(touch, dominant.depth());
    });
  };
  if (dominant.depth() == 0 || some_access(crosses_rows))
    return gain::loops;
  if (some_access(never_revisits))
    return gain::nothing;
  direction innermost(dominant.domain.tuple_dim());
  innermost[dominant.depth() - 1] = 1;
  const isl::map self = dependences.extract_map(dominant.domain.space().map_from_set());
  return has_recurrence(innermost, self) ? gain::loops : gain::cache;
}

} // namespace earth::tiling
