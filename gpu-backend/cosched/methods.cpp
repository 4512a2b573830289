// Each method is a planner for one GPU, inside those for several GPUs and for arrivals.
#include "cosched/methods.h"

#include "cosched/arrivals.h"
#include "cosched/one_gpu.h"
#include "cosched/several_gpus.h"
#include "cosched/sort_by.h"

#include <algorithm>
#include <array>
#include <stdexcept>

namespace earth::cosched {
namespace {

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

template <batch_planner plan, joining rule> schedule online(const problem &given) {
  return plan_arrivals(given, plan, rule);
}

constexpr std::array<method, 4> all_methods{{
    {"sequential", "one task at a time", online<on_gpus<plan_in_turn>, joining::never>},
    {"max-pair", "one pair at a time, by maximum-weight matching",
     online<on_gpus<plan_pairs>, joining::never>},
    {"caterpillar-split", "the least makespan, with few preemptions",
     online<split_on_gpus, joining::where_it_gains>},
    {"edge-breaking", "near the least makespan, with no preemption",
     online<on_gpus<plan_breaks>, joining::where_it_gains>},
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
  return plan_arrivals(given, on_gpus<plan_splits>, joining::where_it_gains);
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
