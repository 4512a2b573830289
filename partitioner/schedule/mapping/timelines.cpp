// Gaps are kept in treaps (Aragon and Seidel, "Randomized Search Trees"), ordered by start. A node
// knows the latest end and the greatest length below it, so a search skips what cannot fit. A list
// for each unit, as HEFT is usually written, costs O(units + tasks) for every task.
//
// A gap that shrinks to nothing stays, as it still has room for a task of no length.
#include "schedule/mapping/timelines.h"

#include <algorithm>
#include <limits>

namespace earth::mapping {
namespace {

std::uint32_t scramble(std::uint64_t number) {
  number *= 0x9e3779b97f4a7c15;
  number ^= number >> 29;
  return static_cast<std::uint32_t>(number * 0xbf58476d1ce4e5b9 >> 32);
}

} // namespace

timelines::timelines(std::uint32_t resources) : own_roots_(resources) {
  // Backwards, as the last of equal gaps is taken first.
  for (std::uint32_t resource = resources; resource-- > 0;)
    add(resource, 0, std::numeric_limits<double>::infinity());
}

timelines::slot timelines::earliest_on(std::uint32_t resource, double ready, double length) const {
  return earliest(own, own_roots_[resource], ready, length);
}

timelines::slot timelines::earliest_on_any(double ready, double length) const {
  return earliest(all, all_root_, ready, length);
}

void timelines::occupy(const slot &found, double length) {
  const double end = gaps_[found.gap].end;
  gaps_[found.gap].end = found.start;
  refresh(own, own_roots_[found.resource], found.gap);
  refresh(all, all_root_, found.gap);
  add(found.resource, found.start + length, end);
}

void timelines::add(std::uint32_t resource, double start, double end) {
  const auto added = static_cast<std::uint32_t>(gaps_.size());
  gaps_.push_back({start, end, resource, scramble(added)});
  own_roots_[resource] = insert(own, own_roots_[resource], added);
  all_root_ = insert(all, all_root_, added);
}

bool timelines::precedes(std::uint32_t first, std::uint32_t second) const {
  return gaps_[first].start < gaps_[second].start ||
         (gaps_[first].start == gaps_[second].start && first < second);
}

void timelines::summarise(tree which, std::uint32_t node) {
  gap &here = gaps_[node];
  const links &left = gaps_[here.in[which].left].in[which];
  const links &right = gaps_[here.in[which].right].in[which];
  here.in[which].latest_end = std::max({here.end, left.latest_end, right.latest_end});
  here.in[which].longest = std::max({here.end - here.start, left.longest, right.longest});
}

void timelines::refresh(tree which, std::uint32_t root, std::uint32_t changed) {
  const links &below = gaps_[root].in[which];
  if (root != changed)
    refresh(which, precedes(changed, root) ? below.left : below.right, changed);
  summarise(which, root);
}

std::uint32_t timelines::insert(tree which, std::uint32_t root, std::uint32_t added) {
  if (root == 0) {
    summarise(which, added);
    return added;
  }
  const bool goes_left = precedes(added, root);
  std::uint32_t &branch = goes_left ? gaps_[root].in[which].left : gaps_[root].in[which].right;
  const std::uint32_t child = insert(which, branch, added);
  if (gaps_[child].priority <= gaps_[root].priority) {
    branch = child;
    summarise(which, root);
    return root;
  }
  std::uint32_t &inner = goes_left ? gaps_[child].in[which].right : gaps_[child].in[which].left;
  branch = inner;
  inner = root;
  summarise(which, root);
  summarise(which, child);
  return child;
}

timelines::slot timelines::earliest(tree which, std::uint32_t root, double ready,
                                    double length) const {
  if (const std::uint32_t found = last_around(which, root, ready, ready + length))
    return {gaps_[found].resource, ready, found};
  // There always is one, as the last gap of a resource has no end.
  const std::uint32_t found = first_after(which, root, ready, length);
  return {gaps_[found].resource, gaps_[found].start, found};
}

std::uint32_t timelines::last_around(tree which, std::uint32_t root, double start,
                                     double end) const {
  const gap &here = gaps_[root];
  if (here.in[which].latest_end < end)
    return 0;
  if (here.start <= start) {
    if (const std::uint32_t found = last_around(which, here.in[which].right, start, end))
      return found;
    if (here.end >= end)
      return root;
  }
  return last_around(which, here.in[which].left, start, end);
}

std::uint32_t timelines::first_after(tree which, std::uint32_t root, double ready,
                                     double length) const {
  const gap &here = gaps_[root];
  if (here.in[which].longest < length)
    return 0;
  if (here.start > ready) {
    if (const std::uint32_t found = first_after(which, here.in[which].left, ready, length))
      return found;
    if (here.start + length <= here.end)
      return root;
  }
  return first_after(which, here.in[which].right, ready, length);
}

} // namespace earth::mapping
