// Checks a schedule against the model, with none of the schedulers' code.
#pragma once

#include "schedule/mapping/mapping.h"

#include <string>

namespace earth::mapping {

// The first rule that it breaks, if any. Times are compared exactly.
std::optional<std::string> find_violation(const problem &given, const schedule &result);

} // namespace earth::mapping
