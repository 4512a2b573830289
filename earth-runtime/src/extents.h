#pragma once

#include "exports.h"

#include <span>

namespace earth::runtime {

// Whether no written byte lies in two extents, or in two rows of one. False too if there is no
// memory to tell.
bool are_apart(std::span<const earth_extent> extents);

} // namespace earth::runtime
