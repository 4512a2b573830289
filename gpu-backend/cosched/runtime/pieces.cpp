// A kernel stays in one piece while its partners come and go, so a plan needs a launch only for
// each preemption, and where a kernel gains or loses the whole device. Lanes are in order, and a
// piece waits for those on the other lane that end before it. So kernels meet only their planned
// partners, however wrong the times are.
#include "cosched/runtime/pieces.h"

#include <array>
#include <optional>

namespace earth::cosched {

std::vector<piece> cut_into_pieces(std::span<const planned_slice> plan,
                                   std::span<const double> speeds,
                                   const std::vector<bool> &can_be_sliced) {
  const size_t count = can_be_sliced.size();
  std::vector<piece> pieces;
  std::vector<double> progress(count);
  std::array<std::optional<size_t>, 2> running;
  for (const planned_slice &slice : plan) {
    const bool is_shared = slice.second != nobody;
    for (std::optional<size_t> &index : running)
      if (const piece *open = index ? &pieces[*index] : nullptr;
          open != nullptr && ((open->kernel != slice.first && open->kernel != slice.second) ||
                              (open->is_shared != is_shared && can_be_sliced[open->kernel])))
        index.reset();

    for (const auto &[kernel, partner] :
         {std::pair(slice.first, slice.second), std::pair(slice.second, slice.first)}) {
      if (kernel == nobody)
        continue;
      const auto is_on = [&](unsigned lane) {
        return running[lane] && pieces[*running[lane]].kernel == kernel;
      };
      const unsigned lane = is_on(0) || (!is_on(1) && !running[0]) ? 0 : 1;
      if (!running[lane]) {
        running[lane] = pieces.size();
        pieces.push_back(
            {kernel, lane, progress[kernel], 0, running[1 - lane].has_value(), is_shared});
      }
      progress[kernel] += slice.duration * (is_shared ? speeds[kernel * count + partner] : 1);
      pieces[*running[lane]].to = progress[kernel];
    }
  }
  for (piece &each : pieces) {
    const double whole = progress[each.kernel];
    each.from = whole > 0 ? each.from / whole : 0;
    each.to = whole > 0 ? each.to / whole : 1;
  }
  return pieces;
}

} // namespace earth::cosched
