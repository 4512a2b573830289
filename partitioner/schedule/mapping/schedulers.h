// The schedulers, by name.
#pragma once

#include "schedule/mapping/mapping.h"

#include <span>
#include <string_view>

namespace earth::mapping {

struct scheduler;

struct effort {
  // Only the mixed-integer program looks at the clock.
  double time_limit_seconds = 60;
  // Whose schedule the mixed-integer program has to beat. Null for the default.
  const scheduler *start_from = nullptr;
};

struct scheduler {
  std::string_view name;
  std::string_view summary;
  // Throws input_error for a problem that is too large for it.
  schedule (*run)(const problem &, const effort &);
};

// The first is the default.
std::span<const scheduler> schedulers();

// Null if there is none of that name.
const scheduler *find_scheduler(std::string_view name);

} // namespace earth::mapping
