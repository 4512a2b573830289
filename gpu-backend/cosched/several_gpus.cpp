// Several GPUs, for any method. Even with no sharing the problem is NP-hard, so this is a
// heuristic.
//  1. Plan all the tasks for one GPU. That tells how much of a GPU's time each kind's work takes.
//  2. If that plan preempts nothing and its unbroken stretches deal out evenly, that is the answer.
//  3. Else assign the tasks in each way of assignments.h, plan each GPU, and keep the best.
//  4. Move or swap tasks between the last GPU to end and earlier ones, while that helps.
// It takes the time of five plans, and of a bounded number of tries that each plan two GPUs.
#include "cosched/several_gpus.h"

#include "cosched/assignments.h"
#include "cosched/one_gpu.h"
#include "cosched/sort_by.h"

#include <algorithm>
#include <cmath>

namespace earth::cosched {
namespace {

// The search stops when the GPUs end within this share of the plan's length of one another.
constexpr double even_enough = 0.002;
// It also stops when it has planned so many tasks for each that there is, or so many in all.
constexpr std::size_t replanned_per_task = 16;
constexpr std::size_t most_replanned = 8000;
constexpr std::size_t tries_per_partner = 4;
constexpr std::size_t most_paired_first = 500;

class balancer {
public:
  balancer(const workload &load, const std::vector<double> &free_at, one_gpu_planner plan)
      : load_(load), free_at_(free_at), plan_(plan) {}

  schedule balance() {
    const schedule together = plan_(load_);
    const assignment by_stretches = assign_stretches(load_, together, free_at_);
    if (together.preemptions == 0 && deals_out_evenly(together, by_stretches))
      return gather();
    weights_ = weigh_tasks(load_, together);
    shares_ = plan_each(by_stretches);
    keep_if_better(assign_tasks(load_, weights_, free_at_));
    keep_if_better(assign_pieces(load_, together, free_at_));
    // Pairs are short stretches of good partners, which is what a GPU with few tasks needs.
    if (load_.tasks.size() <= most_paired_first && plan_ != plan_pairs && plan_ != plan_in_turn)
      keep_if_better(assign_stretches(load_, plan_pairs(load_), free_at_));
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

  void keep_if_better(const assignment &assigned) {
    if (auto others = plan_each(assigned); last_end(others) < last_end(shares_))
      shares_ = std::move(others);
  }

  // Gives each GPU its tasks' slices as they are.
  bool deals_out_evenly(const schedule &together, const assignment &assigned) {
    std::vector<std::pair<std::size_t, task_index>> places(load_.tasks.size());
    for (std::size_t gpu = 0; gpu < assigned.size(); ++gpu) {
      shares_.push_back({assigned[gpu], {}, free_at_[gpu]});
      for (task_index at = 0; at < assigned[gpu].size(); ++at)
        places[assigned[gpu][at]] = {gpu, at};
    }
    for (const slice &part : together.slices) {
      const auto [gpu, first] = places[part.first];
      const auto second = part.second ? std::optional(places[*part.second].second) : std::nullopt;
      shares_[gpu].made.slices.push_back({first, second, 0, part.duration});
      shares_[gpu].end += part.duration;
    }
    const double gap = last_end(shares_) - std::ranges::min_element(shares_, {}, &share::end)->end;
    return gap <= even_enough * together.makespan / static_cast<double>(shares_.size());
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
    all.slices.reserve(load_.tasks.size());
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
  if (free_at.size() > 1)
    return balancer(load, free_at, plan).balance();
  schedule made = plan(load);
  made.makespan = free_at.front();
  for (slice &part : made.slices) {
    part.start = made.makespan;
    made.makespan += part.duration;
  }
  return made;
}

} // namespace earth::cosched
