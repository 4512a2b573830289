// Threshold accepting: move a short run of tasks to another unit, perhaps
// in exchange for another run, and keep the change unless it is worse by more than a threshold that
// falls to 0. Runs keep chains together, where single moves would have to pay for a transfer first.
#include "dataflow/balancing.h"

#include <algorithm>
#include <cmath>
#include <random>
#include <utility>

namespace earth::dataflow {
namespace {

// Looks at a task or an edge, in all. That takes about 10 ms.
constexpr std::size_t effort = 3'000'000;
constexpr std::size_t longest_run = 6;
constexpr double first_threshold = 0.05;

class load_meter {
public:
  explicit load_meter(const workload &work) : work_(work), edges_(work.edges) {
    std::ranges::sort(edges_, {}, &workload_edge::port);
  }

  // Mostly the highest load. The rest prefers even loads, and then few edges between units.
  double badness(const assignment &units) {
    const mapping::platform &machine = work_.machine;
    const unit_index bus = machine.units();
    loads_.assign(bus + 1, 0);
    last_port_.assign(bus + 1, work_.ports);
    for (task_index task = 0; task < units.size(); ++task)
      loads_[units[task]] += work_.time_on(task, units[task]);
    std::size_t crossings = 0;
    for (const workload_edge &edge : edges_) {
      const unit_index from = units[edge.from], to = units[edge.to];
      const auto lacks_copy = [&](unit_index place) {
        return std::exchange(last_port_[place], edge.port) != edge.port;
      };
      if (from == to)
        continue;
      ++crossings;
      if (machine.is_gpu(from) && lacks_copy(bus))
        loads_[bus] += edge.cost.on_bus;
      if (machine.is_gpu(to) && lacks_copy(to))
        loads_[bus] += edge.cost.on_bus;
      if (!machine.is_gpu(from) && !machine.is_gpu(to) && lacks_copy(to))
        loads_[to] += edge.cost.between_cores;
    }
    const double highest = std::ranges::max(loads_);
    double squares = 0;
    for (const double load : loads_)
      squares += load * load;
    const double crossing_share =
        static_cast<double>(crossings) / static_cast<double>(edges_.size() + 1);
    return (highest + 0.02 * std::sqrt(squares)) * (1 + 0.1 * crossing_share);
  }

private:
  const workload &work_;
  std::vector<workload_edge> edges_;
  std::vector<double> loads_;
  std::vector<std::uint32_t> last_port_;
};

} // namespace

assignment cut_evenly(const workload &work) {
  double total = 0, before = 0;
  for (const mapping::task &task : work.tasks)
    total += task.cpu;
  assignment units;
  for (const mapping::task &task : work.tasks) {
    const double middle = total > 0 ? (before + task.cpu / 2) / total : 0;
    // A task that takes no time, such as a sink, stays with the one before it.
    units.push_back(
        task.cpu == 0 && !units.empty()
            ? units.back()
            : std::min(static_cast<unit_index>(middle * work.machine.cpus), work.machine.cpus - 1));
    before += task.cpu;
  }
  return units;
}

assignment balance(const workload &work, assignment units, const std::vector<bool> &is_fixed) {
  load_meter meter(work);
  std::mt19937_64 random(1);
  const auto move_run = [&](assignment &changed, std::size_t first, unit_index to) {
    const std::size_t end = std::min(first + 1 + random() % longest_run, changed.size());
    for (std::size_t task = first; task < end; ++task)
      if (!is_fixed[task] && (!work.machine.is_gpu(to) || work.tasks[task].gpu))
        changed[task] = to;
  };

  double current = meter.badness(units), least = current;
  assignment best = units, trial;
  const std::size_t steps =
      effort / (units.size() + work.edges.size() + work.machine.units() + 100);
  for (std::size_t step = 0; step < steps; ++step) {
    trial = units;
    const std::size_t task = random() % units.size(), other = random() % units.size();
    if (random() % 2 == 0) {
      move_run(trial, task, random() % work.machine.units());
    } else {
      move_run(trial, task, units[other]);
      move_run(trial, other, units[task]);
    }
    const double badness = meter.badness(trial);
    const double left = 1 - static_cast<double>(step) / static_cast<double>(steps);
    if (badness > current * (1 + first_threshold * left * left))
      continue;
    std::swap(units, trial);
    current = badness;
    if (current < least) {
      least = current;
      best = units;
    }
  }
  return best;
}

} // namespace earth::dataflow
