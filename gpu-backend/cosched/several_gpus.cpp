// Several GPUs, for any method. Even with no sharing the problem is NP-hard, so this is a
// heuristic.
//  1. Plan all the tasks for one GPU. That tells how much of a GPU's time each kind's work takes.
//  2. Assign them in two ways, longest first, plan each GPU, and keep the better: task by task,
//     keeping the mix of kinds alike; and by the first plan's unbroken stretches.
//  3. Move or swap tasks between the last GPU to end and earlier ones, while that helps.
// It takes three plans' time, and a bounded number of tries that each plan two GPUs.
#include "cosched/several_gpus.h"

#include "cosched/sort_by.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

namespace earth::cosched {
namespace {

// The search stops when the GPUs end within this share of the plan's length of one another.
constexpr double even_enough = 0.002;
// It also stops when it has planned so many tasks for each that there is, or so many in all.
constexpr std::size_t replanned_per_task = 16;
constexpr std::size_t most_replanned = 8000;
constexpr std::size_t tries_per_partner = 4;

using task_list = std::vector<task_index>;
using assignment = std::vector<task_list>;

template <typename index, typename key_of>
std::vector<index> ranked(std::size_t count, key_of key) {
  std::vector<index> order(count);
  std::iota(order.begin(), order.end(), 0);
  sort_by(order, key);
  return order;
}

// The GPU's time that each task takes, where a pair's time is shared in proportion to its work.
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

class balancer {
public:
  balancer(const workload &load, const std::vector<double> &free_at, one_gpu_planner plan)
      : load_(load), free_at_(free_at), plan_(plan) {}

  schedule balance() {
    if (free_at_.size() == 1) {
      task_list all(load_.tasks.size());
      std::iota(all.begin(), all.end(), 0);
      shares_ = plan_each({all});
      return gather();
    }
    const schedule together = plan_(load_);
    weights_ = weigh_tasks(load_, together);
    shares_ = plan_each(assign_tasks(load_, weights_, free_at_));
    auto others = plan_each(assign_stretches(load_, together, free_at_));
    if (last_end(others) < last_end(shares_))
      shares_ = std::move(others);
    budget_ = std::min(most_replanned, replanned_per_task * load_.tasks.size());
    while (relieve_last_gpu()) {
    }
    return gather();
  }

private:
  struct share {
    task_list tasks;
    schedule made;
    double end = 0;
  };
  struct exchange {
    double miss = 0;
    task_index given = 0;
    std::optional<task_index> taken;
  };

  static double last_end(const std::vector<share> &shares) {
    return std::ranges::max_element(shares, {}, &share::end)->end;
  }

  [[nodiscard]] share plan_share(std::size_t gpu, task_list tasks) const {
    schedule made = tasks.empty() ? schedule{} : plan_(load_.part(tasks));
    const double end = free_at_[gpu] + made.makespan;
    return {std::move(tasks), std::move(made), end};
  }

  [[nodiscard]] std::vector<share> plan_each(const assignment &assigned) const {
    std::vector<share> shares;
    shares.reserve(assigned.size());
    for (std::size_t gpu = 0; gpu < assigned.size(); ++gpu)
      shares.push_back(plan_share(gpu, assigned[gpu]));
    return shares;
  }

  // The moves and swaps that, by weight, come nearest to making the two end together.
  [[nodiscard]] std::vector<exchange> propose(const share &late, const share &early) const {
    const double wanted = (late.end - early.end) / 2;
    const auto weight = [&](task_index index) { return weights_[index]; };
    task_list offered = early.tasks;
    sort_by(offered, weight);
    std::vector<exchange> found;
    for (const task_index given : late.tasks) {
      const double excess = weights_[given] - wanted;
      found.push_back({std::abs(excess), given, std::nullopt});
      const auto above = std::ranges::lower_bound(offered, excess, {}, weight);
      if (above != offered.end())
        found.push_back({weight(*above) - excess, given, *above});
      if (above != offered.begin())
        found.push_back({excess - weight(above[-1]), given, above[-1]});
    }
    sort_by(found, [](const exchange &change) { return change.miss; });
    found.resize(std::min(found.size(), tries_per_partner));
    return found;
  }

  bool try_exchange(std::size_t late, std::size_t early, const exchange &change) {
    task_list fewer = shares_[late].tasks;
    task_list more = shares_[early].tasks;
    budget_ -= std::min(budget_, fewer.size() + more.size());
    std::erase(fewer, change.given);
    more.push_back(change.given);
    if (change.taken) {
      std::erase(more, *change.taken);
      fewer.push_back(*change.taken);
    }
    share burdened = plan_share(early, std::move(more));
    if (burdened.end >= shares_[late].end)
      return false;
    share relieved = plan_share(late, std::move(fewer));
    if (relieved.end >= shares_[late].end)
      return false;
    shares_[early] = std::move(burdened);
    shares_[late] = std::move(relieved);
    return true;
  }

  bool relieve_last_gpu() {
    const auto order =
        ranked<std::size_t>(shares_.size(), [&](std::size_t gpu) { return shares_[gpu].end; });
    const share &late = shares_[order.back()];
    for (const std::size_t early : order) {
      if (late.end - shares_[early].end <= even_enough * late.made.makespan)
        break;
      for (const exchange &change : propose(late, shares_[early]))
        if (budget_ > 0 && try_exchange(order.back(), early, change))
          return true;
    }
    return false;
  }

  [[nodiscard]] schedule gather() const {
    schedule all;
    for (std::uint32_t gpu = 0; gpu < shares_.size(); ++gpu) {
      const share &own = shares_[gpu];
      double now = free_at_[gpu];
      for (const slice &part : own.made.slices) {
        const auto second = part.second ? std::optional(own.tasks[*part.second]) : std::nullopt;
        all.slices.push_back({own.tasks[part.first], second, now, part.duration, gpu});
        now += part.duration;
        all.makespan = std::max(all.makespan, now);
      }
      all.preemptions += own.made.preemptions;
    }
    return all;
  }

  const workload &load_;
  const std::vector<double> &free_at_;
  one_gpu_planner plan_;
  std::vector<double> weights_;
  std::vector<share> shares_;
  std::size_t budget_ = 0;
};

} // namespace

schedule plan_on_gpus(const workload &load, const std::vector<double> &free_at,
                      one_gpu_planner plan) {
  return balancer(load, free_at, plan).balance();
}

} // namespace earth::cosched
