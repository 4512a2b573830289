// A plan as launches on two *lanes*. A *piece* is a run of a kernel's iterations in one launch.
#pragma once

#include "cosched/runtime/planner.h"

#include <span>
#include <vector>

namespace earth::cosched {

struct piece {
  uint32_t kernel = 0;
  unsigned lane = 0;
  // Shares of the kernel's iterations. Its last piece ends at exactly 1.
  double from = 0, to = 0;
  // It starts while the other lane's latest piece runs, and not after it.
  bool joins_other = false;
  // It runs beside another, so it must leave that room.
  bool is_shared = false;
};

// In order of start. `speeds` has a row for each kernel. One that cannot be sliced must have its
// slices next to one another, and gets one piece.
std::vector<piece> cut_into_pieces(std::span<const planned_slice> plan,
                                   std::span<const double> speeds,
                                   const std::vector<bool> &can_be_sliced);

} // namespace earth::cosched
