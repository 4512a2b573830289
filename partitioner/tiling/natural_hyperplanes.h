// Hyperplanes that follow the subscripts, so that a tile is a block of each array. They are
// guesses: nothing here looks at dependences.
#pragma once

#include "tiling/linear_form.h"
#include "tiling/nest.h"

namespace earth::tiling {

// One for each loop of the group's dominant statement, outermost first. They are 0 outside the
// group. If updates may be reordered, one that comes before a loop is placed after it.
std::vector<hyperplane> natural_hyperplanes(const nest &of, const group &members,
                                            bool reorders_updates = false);

// The step that moves statement `index` along one of these hyperplanes only.
direction direction_of(const std::vector<hyperplane> &basis, size_t level, size_t index);

// What it would cost to run the statement's innermost loop that way, in cycles for each instance.
// `self` are its dependences on itself.
double cost_as_innermost(const statement &of, const direction &step, const isl::map &self);

// Whether such a loop would wait for its own results.
bool has_recurrence(const direction &step, const isl::map &self);

} // namespace earth::tiling
