// MaxPair, after Wen, O'Boyle and Fensch, "MaxPair: Enhance OpenCL Concurrent Kernel Execution by
// Weighted Maximum Matching". Two tasks start together, and the next two wait for both. An edge
// weighs the time that its pair saves.
//
// The matching over all pairs takes O(n^3 log n), so it is exact only up to `most_matched_exactly`
// tasks. More are matched exactly within blocks, in O(n log n) in all:
//  1. Deal the tasks out, so that each block is a fair sample of kinds and times.
//  2. Put pairs of like length in a block, and match again. That can only gain.
#include "cosched/matching.h"
#include "cosched/methods.h"
#include "cosched/one_gpu.h"
#include "cosched/sort_by.h"

#include <algorithm>
#include <numeric>

namespace earth::cosched {
namespace {

constexpr std::size_t block_size = 200;

double time_together(const workload &load, task_index left, task_index right) {
  return std::min(load.tasks[left].time / load.speed(left, right),
                  load.tasks[right].time / load.speed(right, left));
}

void match_block(const workload &load, const std::vector<task_index> &block,
                 std::vector<task_index> &mates) {
  std::vector<weighted_edge> edges;
  const auto size = static_cast<std::uint32_t>(block.size());
  for (std::uint32_t left = 0; left < size; ++left)
    for (std::uint32_t right = left + 1; right < size; ++right)
      if (const double gain = load.gain(block[left], block[right]); gain > 0)
        if (const double saved = gain * time_together(load, block[left], block[right]); saved > 0)
          edges.push_back({left, right, saved});
  const auto found = match_heaviest(size, edges);
  for (std::uint32_t at = 0; at < size; ++at)
    mates[block[at]] = block[found[at]];
}

void match_samples(const workload &load, std::vector<task_index> order,
                   std::vector<task_index> &mates) {
  sort_by(order, [&](task_index index) {
    return std::pair(load.tasks[index].kind, load.tasks[index].time);
  });
  std::vector<std::vector<task_index>> blocks((order.size() + block_size - 1) / block_size);
  for (std::size_t at = 0; at < order.size(); ++at)
    blocks[at % blocks.size()].push_back(order[at]);
  for (const auto &block : blocks)
    match_block(load, block, mates);
}

void match_like_lengths(const workload &load, std::vector<task_index> order,
                        std::size_t first_block_size, std::vector<task_index> &mates) {
  std::erase_if(order, [&](task_index index) { return mates[index] < index; });
  sort_by(order, [&](task_index index) {
    return mates[index] == index ? -load.tasks[index].time
                                 : -time_together(load, index, mates[index]);
  });
  std::vector<task_index> block;
  std::size_t wanted = first_block_size;
  for (const task_index index : order) {
    block.push_back(index);
    if (mates[index] != index)
      block.push_back(mates[index]);
    if (block.size() >= wanted || index == order.back()) {
      match_block(load, block, mates);
      block.clear();
      wanted = block_size;
    }
  }
}

} // namespace

schedule plan_pairs(const workload &load) {
  std::vector<task_index> all(load.tasks.size());
  std::iota(all.begin(), all.end(), 0);
  std::vector<task_index> mates = all;
  if (all.size() <= most_matched_exactly) {
    match_block(load, all, mates);
  } else {
    match_samples(load, all, mates);
    match_like_lengths(load, all, block_size / 2, mates);
    match_like_lengths(load, all, block_size, mates);
  }
  std::vector<step> steps;
  const auto whole = [&](task_index index) { return portion{index, load.tasks[index].time}; };
  for (const task_index index : all)
    if (mates[index] == index)
      steps.push_back({whole(index)});
    else if (index < mates[index])
      steps.push_back({whole(index), whole(mates[index])});
  return run_steps(load, steps);
}

} // namespace earth::cosched
