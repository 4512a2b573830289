// The ways to make a schedule.
#pragma once

#include "cosched/problem.h"

#include <span>
#include <string>
#include <string_view>

namespace earth::cosched {

struct method {
  std::string_view name;
  std::string_view summary;
  // Throws std::length_error, with the limit, for a problem that is too large for it.
  schedule (*plan)(const problem &);
};

// sequential, max-pair, caterpillar-split and edge-breaking.
std::span<const method> methods();

// Null if there is none of that name.
const method *find_method(std::string_view name);

// No schedule ends sooner. With one GPU and no arrivals, it is the linear program's optimum.
double lower_bound(const problem &given);

// Shares no code with the methods. Empty if the schedule is right in every respect.
std::optional<std::string> find_violation(const problem &given, const schedule &made);

} // namespace earth::cosched
