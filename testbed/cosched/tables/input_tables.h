// The tables of speeds, times and durations; docs/cosched.md has their format. Every refusal is an
// input_error.
#pragma once

#include "cosched/problem.h"
#include "testbed/cosched/tables/csv_numbers.h"

namespace earth {

inline constexpr std::size_t max_kinds = 2000;
inline constexpr double max_speed = 1000;

struct named_speeds {
  // What messages call the file.
  std::string source;
  // In the order of their names, so that the order in the file changes no result.
  std::vector<std::string> kinds = {};
  cosched::speed_table table = {};
};

struct named_tasks {
  std::vector<std::string> names;
  std::vector<cosched::task> tasks;
};

named_speeds read_speeds(const input_file &file, decimal_mark mark);

named_tasks read_times(const input_file &file, const named_speeds &speeds, decimal_mark mark);

// A time above 0 for each kind of `speeds`, from the columns `kind` and `time`.
std::vector<double> read_durations(const input_file &file, const named_speeds &speeds,
                                   decimal_mark mark);

} // namespace earth
