#include "tiling/nest.h"

#include <isl/constraint.h>

#include <algorithm>
#include <map>
#include <numeric>

namespace earth::tiling {
namespace {

// A statement under `if (i == j)` has one fewer than it has loops.
int free_dimensions(const statement &of) {
  const isl::basic_set hull = of.domain.affine_hull();
  const isl::basic_set on_parameters = of.domain.params().affine_hull();
  return static_cast<int>(of.domain.tuple_dim()) - isl_basic_set_n_constraint(hull.get()) +
         isl_basic_set_n_constraint(on_parameters.get());
}

} // namespace

unsigned statement::loops_shared_with(const statement &other) const {
  const auto shared = std::ranges::mismatch(path, other.path).in1 - path.begin();
  return std::min({static_cast<unsigned>(shared), depth(), other.depth()});
}

const access *statement::first_write() const {
  const auto found = std::ranges::find_if(accesses, &access::writes);
  return found != accesses.end() ? &*found : nullptr;
}

bool statement::has_updates() const {
  return std::ranges::any_of(accesses, [](const access &touch) { return touch.update != 0; });
}

group nest::all() const {
  group indices(statements.size());
  std::iota(indices.begin(), indices.end(), 0);
  return indices;
}

isl::union_set nest::instances(const group &of) const {
  isl::union_set found = isl::union_set::empty(context.ctx());
  for (const size_t index : of)
    found = found.unite(statements[index].domain);
  return found;
}

hyperplane nest::loop(unsigned counter) const {
  hyperplane along;
  for (const statement &each : statements)
    along.push_back(coordinate(each.domain.space(), counter));
  return along;
}

isl::union_map nest::program_order() const {
  isl::union_map order = isl::union_map::empty(context.ctx());
  for (const statement &each : statements) {
    const isl::space space = each.domain.space();
    const auto place = [&](unsigned level) {
      return constant(space, level < each.path.size() ? each.path[level] : 0);
    };
    isl::multi_pw_aff time = place(0);
    for (unsigned level = 0; level < each.domain.tuple_dim(); ++level) {
      const isl::aff counter = coordinate(space, level);
      if (each.turns == turn_order::forwards || level + 1 != each.depth())
        time = time.flat_range_product(counter).flat_range_product(place(level + 1));
      else
        time = time.flat_range_product(counter.min(isl::pw_aff(constant(
                                           space, each.turns == turn_order::backwards ? 0 : 1))))
                   .flat_range_product(counter.neg());
    }
    order = order.unite(time.as_map());
  }
  return order;
}

group nest::widest(const group &among) const {
  std::map<int, group> by_dimensions;
  for (const size_t index : among)
    by_dimensions[free_dimensions(statements[index])].push_back(index);
  return by_dimensions.rbegin()->second;
}

size_t nest::dominant(const group &among) const {
  return std::ranges::max(widest(among), {},
                          [&](size_t index) { return statements[index].cycles; });
}

isl::union_pw_aff as_function(const hyperplane &along) {
  isl::union_pw_aff function = along.front();
  for (size_t index = 1; index < along.size(); ++index)
    function = function.union_add(along[index]);
  return function;
}

} // namespace earth::tiling
