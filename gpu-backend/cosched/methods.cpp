// The methods for a whole problem. Arrivals are planned in batches, after Shmoys, Wein and
// Williamson, "Scheduling Parallel Machines On-Line": when a GPU is idle and tasks wait, all that
// wait are planned, behind what each GPU already has. A task is in one batch, so it is planned
// once.
#include "cosched/methods.h"

#include "cosched/one_gpu.h"
#include "cosched/several_gpus.h"
#include "cosched/sort_by.h"

#include <algorithm>
#include <array>
#include <stdexcept>

namespace earth::cosched {
namespace {

using batch_planner = schedule (*)(const workload &, const std::vector<double> &free_at);

template <one_gpu_planner plan>
schedule on_gpus(const workload &load, const std::vector<double> &free_at) {
  return plan_on_gpus(load, free_at, plan);
}

// The search among GPUs may do better with the worse method, by chance.
schedule split_on_gpus(const workload &load, const std::vector<double> &free_at) {
  schedule split = plan_on_gpus(load, free_at, plan_splits_or_breaks);
  if (free_at.size() == 1)
    return split;
  schedule broken = plan_on_gpus(load, free_at, plan_breaks);
  return is_better(broken, split) ? broken : split;
}

void append_batch(const schedule &batch, const std::vector<task_index> &tasks,
                  std::vector<double> &free_at, schedule &all) {
  for (slice part : batch.slices) {
    part.first = tasks[part.first];
    if (part.second)
      part.second = tasks[*part.second];
    free_at[part.gpu] = part.start + part.duration;
    all.slices.push_back(part);
  }
  all.preemptions += batch.preemptions;
}

template <batch_planner plan> schedule in_batches(const problem &given) {
  check_limits(given);
  const workload everything{given.speeds, given.tasks, given.preemption_cost};
  const auto order = in_order_of_arrival(given);
  std::vector<double> free_at(given.gpus);
  schedule all;
  all.slices.reserve(order.size());
  for (auto next = order.begin(); next != order.end();) {
    const auto idle = std::ranges::min_element(free_at);
    const auto idle_gpu = static_cast<std::uint32_t>(idle - free_at.begin());
    const double now = std::max(*idle, given.tasks[*next].arrival);
    for (double &time : free_at)
      time = std::max(time, now);
    std::vector<task_index> batch;
    for (; next != order.end() && given.tasks[*next].arrival <= now; ++next)
      if (given.tasks[*next].time > 0)
        batch.push_back(*next);
      else
        all.slices.push_back({*next, std::nullopt, now, 0, idle_gpu});
    if (!batch.empty())
      append_batch(plan(everything.part(batch), free_at), batch, free_at, all);
  }
  if (given.gpus > 1)
    sort_by(all.slices, [](const slice &part) { return part.gpu; });
  all.makespan = std::ranges::max(free_at);
  return all;
}

constexpr std::array<method, 4> all_methods{{
    {"sequential", "one task at a time", in_batches<on_gpus<plan_in_turn>>},
    {"max-pair", "one pair at a time, by maximum-weight matching", in_batches<on_gpus<plan_pairs>>},
    {"caterpillar-split", "the least makespan, with few preemptions", in_batches<split_on_gpus>},
    {"edge-breaking", "near the least makespan, with no preemption",
     in_batches<on_gpus<plan_breaks>>},
}};

void check_limit(std::size_t count, std::size_t most, const std::string &what) {
  if (count > most)
    throw std::length_error(std::to_string(count) + " " + what + " are more than the limit of " +
                            std::to_string(most));
}

} // namespace

std::span<const method> methods() { return all_methods; }

const method *find_method(std::string_view name) {
  const auto found = std::ranges::find(all_methods, name, &method::name);
  return found == all_methods.end() ? nullptr : &*found;
}

schedule plan_with_every_split(const problem &given) {
  return in_batches<on_gpus<plan_splits>>(given);
}

void check_limits(const problem &given) {
  if (given.gpus == 0)
    throw std::length_error("there must be at least 1 GPU");
  check_limit(given.gpus, most_gpus, "GPUs");
  check_limit(given.tasks.size(), most_tasks, "tasks");
  std::vector<bool> is_used(given.speeds.kinds);
  for (const task &each : given.tasks) {
    is_used[each.kind] = true;
    if (std::max({each.time, each.arrival, given.preemption_cost}) > longest_time)
      throw std::length_error("a time is above the limit of 1e100");
  }
  check_limit(static_cast<std::size_t>(std::ranges::count(is_used, true)), most_kinds,
              "kinds in use");
}

std::vector<task_index> in_order_of_arrival(const problem &given) {
  return ranked<task_index>(given.tasks.size(),
                            [&](task_index index) { return given.tasks[index].arrival; });
}

} // namespace earth::cosched
