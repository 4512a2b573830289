#include "tests/partitioner/mapping/oracles.h"

#include "schedule/portable_random.h"

#include <algorithm>
#include <limits>
#include <numeric>
#include <set>

namespace earth::mapping {
namespace {

class brute_force {
public:
  explicit brute_force(const problem &given) : given_(given), units_(given.tasks.size()) {}

  double assign_from(task_index next) {
    if (next == units_.size()) {
      list_jobs();
      free_.assign(given_.machine.units() + 1, 0);
      order_rest(jobs_.size(), 0, 0);
      return best_;
    }
    const unit_index choices =
        given_.tasks[next].gpu ? given_.machine.units() : given_.machine.cpus;
    for (units_[next] = 0; units_[next] < choices; ++units_[next])
      assign_from(next + 1);
    return best_;
  }

private:
  // A task on its unit, or a transfer on the bus.
  struct job {
    unit_index resource = 0;
    double length = 0;
    double latency = 0;
    std::vector<std::pair<std::size_t, double>> inputs_and_delays = {};
    double done = -1;
  };

  void list_jobs() {
    jobs_.clear();
    for (task_index index = 0; index < units_.size(); ++index)
      jobs_.push_back(
          {units_[index], duration(given_, index, units_[index]), given_.tasks[index].latency});
    for (const auto &[from, to, between_cores, on_bus] : given_.dependences) {
      const bool are_apart = units_[from] != units_[to];
      const bool are_cores = std::max(units_[from], units_[to]) < given_.machine.cpus;
      jobs_[to].inputs_and_delays.emplace_back(from, are_apart && are_cores ? between_cores : 0);
      if (are_apart && !are_cores && on_bus > 0) {
        jobs_[to].inputs_and_delays.emplace_back(jobs_.size(), 0);
        jobs_.push_back({given_.machine.units(), on_bus, 0, {{from, 0}}});
      }
    }
  }

  // Any schedule can be listed in order of start, so other orders are left out.
  void order_rest(std::size_t left, double last_start, double makespan) {
    if (left == 0)
      best_ = std::min(best_, makespan);
    for (job &next : jobs_) {
      if (next.done >= 0 || makespan >= best_)
        continue;
      const double was_free = free_[next.resource];
      double start = was_free;
      for (const auto &[input, delay] : next.inputs_and_delays)
        start = std::max(start, jobs_[input].done < 0 ? best_ : jobs_[input].done + delay);
      if (start < last_start || start >= best_)
        continue;
      free_[next.resource] = start + next.length;
      next.done = start + next.length + next.latency;
      order_rest(left - 1, start, std::max(makespan, next.done));
      next.done = -1;
      free_[next.resource] = was_free;
    }
  }

  const problem &given_;
  std::vector<unit_index> units_;
  std::vector<job> jobs_;
  std::vector<double> free_;
  double best_ = std::numeric_limits<double>::infinity();
};

} // namespace

problem draw_problem(const problem_shape &shape, std::uint64_t seed) {
  portable_random random(seed);
  const auto cost = [&](std::uint32_t most) {
    const double scale = shape.scales[random.below(shape.scales.size())];
    return random.chance(0.1) ? 0 : scale * (1 + random.below(most));
  };
  problem drawn;
  drawn.machine = shape.machine;
  drawn.tasks.resize(shape.tasks);
  for (task &work : drawn.tasks) {
    work.cpu = cost(30);
    work.gpu = random.chance(0.7) ? std::optional(cost(12)) : std::nullopt;
    work.latency = random.chance(0.1) ? cost(10) : 0;
  }
  std::vector<task_index> order(shape.tasks);
  std::iota(order.begin(), order.end(), 0);
  random.shuffle_front(order, order.size());
  std::set<std::pair<task_index, task_index>> pairs;
  for (std::size_t draw = 0; static_cast<double>(draw) < shape.inputs_per_task * shape.tasks;
       ++draw) {
    const task_index one = random.below(shape.tasks);
    const task_index other = random.below(shape.tasks);
    if (one != other)
      pairs.emplace(order[std::min(one, other)], order[std::max(one, other)]);
  }
  for (const auto &[from, to] : pairs)
    drawn.dependences.push_back({from, to, cost(10), cost(8)});
  return drawn;
}

double brute_force_makespan(const problem &given) { return brute_force(given).assign_from(0); }

} // namespace earth::mapping
