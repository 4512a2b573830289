// The ways to make a schedule.
#pragma once

#include "cosched/problem.h"

#include <span>
#include <string>
#include <string_view>

namespace earth::cosched {

inline constexpr std::size_t most_tasks = 1'000'000;
// That some task has. The table may have more.
inline constexpr std::size_t most_kinds = 5'000;
inline constexpr std::size_t most_gpus = 1'024;
// So that no sum of times overflows.
inline constexpr double longest_time = 1e100;
// With more tasks than this to plan at once, max-pair's matching may not be the heaviest.
inline constexpr std::size_t most_matched_exactly = 1'000;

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

// caterpillar-split as the paper has it: it makes every split and pays for each, even where
// breaking an edge would cost less.
schedule plan_with_every_split(const problem &given);

// Throws std::length_error past a limit above. Every method, and the lower bound, calls it.
void check_limits(const problem &given);

// Tasks that arrive together keep their order.
std::vector<task_index> in_order_of_arrival(const problem &given);

// No schedule ends sooner. With one GPU and no arrivals, it is the linear program's optimum.
double lower_bound(const problem &given);

// Shares no code with the methods. Empty if the schedule is right in every respect.
std::optional<std::string> find_violation(const problem &given, const schedule &made);

} // namespace earth::cosched
