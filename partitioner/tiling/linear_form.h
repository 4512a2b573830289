// The part of a hyperplane or a subscript that depends on the counters.
#pragma once

#include "tiling/integer_sets.h"

namespace earth::tiling {

// A coefficient, or a step, for each counter.
using linear_form = std::vector<long>;
using direction = std::vector<long>;

linear_form linear_part(const isl::aff &of);

long change_along(const linear_form &form, const direction &step);

// How many counters there are up to the last that it uses.
unsigned reach_of(const linear_form &form);

// A short step of the first `depth` counters that adds 1 to `moved` and nothing to any of `fixed`.
std::optional<direction> find_direction(const linear_form &moved,
                                        const std::vector<linear_form> &fixed, unsigned depth);

// Such as "2*L1 + L3", where L1 counts the iterations of the outermost loop.
std::string describe(const linear_form &form);

} // namespace earth::tiling
