// What no schedule can beat.
#pragma once

#include "schedule/mapping/task_graph.h"

namespace earth::mapping {

struct bounds {
  explicit bounds(const task_graph &graph);

  // The least makespan that is possible and not below `bound`.
  [[nodiscard]] double round_up(double bound) const;
  // Allows for rounding in the sums.
  [[nodiscard]] bool is_reached_by(double length) const;

  // For each task, the least time before its start, and after its end.
  std::vector<double> heads;
  std::vector<double> tails;
  // Every cost is a multiple of this, and so is the optimum. Zero unless they are integers.
  double grain = 0;
  double makespan = 0;
};

} // namespace earth::mapping
