#include "cosched/assignments.h"

#include "cosched/sort_by.h"

#include <limits>
#include <map>

namespace earth::cosched {
namespace {

// When the GPUs would all end, if this much work could be shared at will.
double even_end(std::vector<double> ends, double work) {
  std::ranges::sort(ends);
  double level = std::numeric_limits<double>::infinity();
  for (std::size_t used = 1; used <= ends.size(); ++used) {
    work += ends[used - 1];
    level = std::min(level, work / static_cast<double>(used));
  }
  return level;
}

} // namespace

std::vector<double> weigh_tasks(const workload &load, const schedule &together) {
  struct totals {
    double time = 0;
    double work = 0;
  };
  std::map<kind_index, totals> kinds;
  for (const slice &part : together.slices) {
    const task_index other = part.second.value_or(part.first);
    const double own = load.speed(part.first, other);
    const double share = part.second ? own / (own + load.speed(other, part.first)) : 1;
    kinds[load.tasks[part.first].kind].time += part.duration * share;
    kinds[load.tasks[other].kind].time += part.duration * (1 - share);
  }
  for (const task &each : load.tasks)
    kinds[each.kind].work += each.time;
  std::vector<double> weights;
  weights.reserve(load.tasks.size());
  for (const task &each : load.tasks)
    weights.push_back(each.time / kinds[each.kind].work * kinds[each.kind].time);
  return weights;
}

assignment assign_tasks(const workload &load, const std::vector<double> &weights,
                        std::vector<double> ends) {
  assignment result(ends.size());
  std::map<kind_index, std::vector<double>> kind_loads;
  const auto longest_first = [&](task_index index) { return -weights[index]; };
  for (const task_index index : ranked<task_index>(weights.size(), longest_first)) {
    auto &of_kind = kind_loads[load.tasks[index].kind];
    of_kind.resize(ends.size());
    std::size_t best = 0;
    for (std::size_t gpu = 1; gpu < ends.size(); ++gpu)
      if (ends[gpu] + of_kind[gpu] < ends[best] + of_kind[best])
        best = gpu;
    ends[best] += weights[index];
    of_kind[best] += weights[index];
    result[best].push_back(index);
  }
  return result;
}

assignment assign_stretches(const workload &load, const schedule &together,
                            std::vector<double> ends) {
  std::vector<std::pair<double, task_list>> stretches;
  std::vector<bool> is_placed(load.tasks.size());
  for (const slice &part : together.slices) {
    const task_index other = part.second.value_or(part.first);
    if (!is_placed[part.first] && !is_placed[other])
      stretches.emplace_back();
    stretches.back().first += part.duration;
    for (const task_index index : {part.first, other})
      if (!is_placed[index]) {
        is_placed[index] = true;
        stretches.back().second.push_back(index);
      }
  }
  sort_by(stretches, [](const auto &each) { return -each.first; });
  assignment result(ends.size());
  for (const auto &[length, tasks] : stretches) {
    const auto gpu = static_cast<std::size_t>(std::ranges::min_element(ends) - ends.begin());
    ends[gpu] += length;
    result[gpu].insert(result[gpu].end(), tasks.begin(), tasks.end());
  }
  return result;
}

assignment assign_pieces(const workload &load, const schedule &together,
                         const std::vector<double> &ends) {
  const double level = even_end(ends, together.makespan);
  std::vector<double> cuts(ends.size());
  std::ranges::transform(ends, cuts.begin(),
                         [&](double end) { return std::max(0.0, level - end); });
  std::partial_sum(cuts.begin(), cuts.end(), cuts.begin());
  // A task goes where the middle of its longest slice falls.
  std::vector<std::pair<double, double>> longest(load.tasks.size());
  for (const slice &part : together.slices)
    for (const task_index index : {part.first, part.second.value_or(part.first)})
      longest[index] = std::max(longest[index], {part.duration, part.start + part.duration / 2});
  assignment result(ends.size());
  for (task_index index = 0; index < longest.size(); ++index) {
    const auto cut = std::upper_bound(cuts.begin(), cuts.end() - 1, longest[index].second);
    result[static_cast<std::size_t>(cut - cuts.begin())].push_back(index);
  }
  return result;
}

} // namespace earth::cosched
