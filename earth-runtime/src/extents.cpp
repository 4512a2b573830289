#include "extents.h"

#include "os.h"

#include <algorithm>
#include <cstring>

namespace earth::runtime {
namespace {

struct interval {
  uintptr_t begin, end;
  bool is_written;
};

uintptr_t start_of(const earth_extent &extent, uint64_t row) {
  auto start = reinterpret_cast<uintptr_t>(extent.base);
  if (extent.rows != 0)
    std::memcpy(&start, extent.base + static_cast<int64_t>(row) * extent.row_stride, sizeof start);
  return start;
}

bool are_sorted_intervals_apart(std::span<const interval> sorted) {
  uintptr_t end_of_any = 0;
  uintptr_t end_of_written = 0;
  for (const interval &next : sorted) {
    if (next.begin > next.end || next.begin < (next.is_written ? end_of_any : end_of_written))
      return false;
    end_of_any = std::max(end_of_any, next.end);
    end_of_written = next.is_written ? next.end : end_of_written;
  }
  return true;
}

} // namespace

bool are_apart(std::span<const earth_extent> extents) {
  uint64_t most = 0;
  for (const earth_extent &extent : extents)
    most += std::max<uint64_t>(extent.rows, 1);
  const buffer<interval> intervals(most);
  if (intervals.get() == nullptr)
    return false;
  size_t count = 0;
  for (const earth_extent &extent : extents)
    for (uint64_t row = 0; extent.begin < extent.end && row < std::max<uint64_t>(extent.rows, 1);
         ++row) {
      const uintptr_t start = start_of(extent, row);
      intervals[count++] = {start + extent.begin, start + extent.end, extent.is_written != 0};
    }
  const std::span all(intervals.get(), count);
  std::ranges::sort(all, {}, &interval::begin);
  return are_sorted_intervals_apart(all);
}

} // namespace earth::runtime
