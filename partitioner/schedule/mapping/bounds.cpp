// The lower bound is the greatest of these, in O((tasks + dependences) log tasks).
//
// 1. The longest path, where each neighbour of a task either shares its unit, one after another,
//    or pays its transfer (after Colin and Chretienne, "C.P.M. Scheduling with Small Communication
//    Delays and Task Duplication").
// 2. The work of the tasks that cannot start before some time, spread over the units; and the same
//    from the end. All the work, where using a GPU also loads the bus.
// 3. The work and the idle time that each unit has at both ends (Carlier, "Scheduling Jobs with
//    Release Dates and Tails on Identical Machines to Minimize the Makespan").
#include "schedule/mapping/bounds.h"

#include <cmath>
#include <numeric>

namespace earth::mapping {
namespace {

// Above the error of a sum of two million costs.
constexpr double rounding = 1e-10;

struct neighbour {
  double before = 0;
  double duration = 0;
  double if_together = 0;
  double if_apart = 0;
};

double least_transfer(const task_graph &graph, task_index index, const arc &edge) {
  const bool has_bus = graph.fits_gpu(index) || graph.fits_gpu(edge.other);
  return std::min(graph.machine().cpus > 1 ? edge.between_cores : never,
                  has_bus ? edge.on_bus : never);
}

// If one of them has to share the task's unit, so have all that would arrive later.
double least_wait(std::vector<neighbour> &neighbours) {
  std::ranges::sort(neighbours, {}, [](const neighbour &one) {
    return std::tuple(-one.if_apart, one.before, one.duration);
  });
  double least = never;
  double together = 0;
  double first = never;
  double work = 0;
  for (const neighbour &next : neighbours) {
    least = std::min(least, std::max(together, next.if_apart));
    first = std::min(first, next.before);
    work += next.duration;
    together = std::max({together, next.if_together, first + work});
  }
  return std::min(least, together);
}

std::vector<double> find_margins(const task_graph &graph, bool are_heads) {
  std::vector<double> margins(graph.size());
  std::vector<neighbour> neighbours;
  for (std::size_t step = 0; step < graph.size(); ++step) {
    const task_index index = graph.topological_order()[are_heads ? step : graph.size() - 1 - step];
    neighbours.clear();
    for (const arc &edge : are_heads ? graph.inputs(index) : graph.outputs(index)) {
      const double length = graph.least_duration(edge.other);
      const double done =
          margins[edge.other] + length + graph[are_heads ? edge.other : index].latency;
      neighbours.push_back(
          {margins[edge.other], length, done, done + least_transfer(graph, index, edge)});
    }
    margins[index] = std::max(least_wait(neighbours), are_heads ? 0 : graph[index].latency);
  }
  return margins;
}

// For each task, what it would take from the GPUs, spread over them, and from the bus for its
// neighbours that are bound to cores. The two are mixed by `bus_share`.
std::vector<double> work_off_cores(const task_graph &graph, double bus_share) {
  std::vector<double> work(graph.size(), never);
  for (task_index index = 0; index < graph.size(); ++index) {
    if (!graph.fits_gpu(index))
      continue;
    work[index] =
        (1 - bus_share) * graph.duration(index, graph.machine().cpus) / graph.machine().gpus;
    for (const auto arcs : {graph.inputs(index), graph.outputs(index)})
      for (const arc &edge : arcs)
        work[index] += graph.fits_gpu(edge.other) ? 0 : bus_share * edge.on_bus;
  }
  return work;
}

double sum_of(const std::vector<double> &values) {
  return std::accumulate(values.begin(), values.end(), 0.0);
}

// The makespan is at least any weighted mean of the loads on the cores and off them, and a task
// adds at least the lesser of its two terms. The sum is concave in the weight, so a ternary search
// finds the greatest. Returns its terms.
std::vector<double> weigh_work(const task_graph &graph, double bus_share) {
  const std::vector<double> off_cores = work_off_cores(graph, bus_share);
  std::vector<double> work(graph.size());
  const auto weigh = [&](double weight) {
    for (task_index index = 0; index < graph.size(); ++index)
      work[index] = std::min(graph[index].cpu * (1 - weight) / graph.machine().cpus,
                             off_cores[index] == never ? never : off_cores[index] * weight);
    return sum_of(work);
  };
  double low = 0;
  double high = graph.machine().gpus > 0 ? 1 : 0;
  while (high - low > 1e-12) {
    const double third = (high - low) / 3;
    if (weigh(low + third) < weigh(high - third))
      low += third;
    else
      high -= third;
  }
  weigh(low);
  return work;
}

double bound_late_work(std::span<const double> work, std::span<const double> before,
                       std::span<const double> after) {
  std::vector<task_index> order(work.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](task_index index) { return std::pair(-before[index], index); });
  double bound = 0;
  double sum = 0;
  double least_after = never;
  for (const task_index index : order) {
    sum += work[index];
    least_after = std::min(least_after, after[index]);
    bound = std::max(bound, before[index] + sum + least_after);
  }
  return bound;
}

double sum_of_least(std::vector<double> values, std::size_t count) {
  std::ranges::sort(values);
  values.resize(count);
  return sum_of(values);
}

double find_grain(const problem &given) {
  std::uint64_t divisor = 0;
  double total = 0;
  const auto include = [&](std::initializer_list<double> costs) {
    for (const double cost : costs) {
      total += cost == std::floor(cost) ? cost : never;
      if (total < 0x1p53)
        divisor = std::gcd(divisor, static_cast<std::uint64_t>(cost));
    }
  };
  for (const task &work : given.tasks)
    include({work.cpu, work.gpu.value_or(0), work.latency});
  for (const dependence &edge : given.dependences)
    include({edge.between_cores, edge.on_bus});
  return total < 0x1p53 ? static_cast<double>(divisor) : 0;
}

} // namespace

bounds::bounds(const task_graph &graph)
    : heads(find_margins(graph, true)), tails(find_margins(graph, false)),
      grain(find_grain(graph.source())) {
  const std::vector<double> work = weigh_work(graph, 0);
  makespan = std::max(bound_late_work(work, heads, tails), bound_late_work(work, tails, heads));
  for (const double bus_share : {0.5, 1.0})
    makespan = std::max(makespan, sum_of(weigh_work(graph, bus_share)));
  double total = 0;
  for (task_index index = 0; index < graph.size(); ++index) {
    total += graph.least_duration(index);
    makespan = std::max(makespan, heads[index] + graph.least_duration(index) + tails[index]);
  }
  if (const unit_index units = std::min(graph.machine().units(), graph.size()); units > 0)
    makespan = std::max(makespan,
                        (sum_of_least(heads, units) + total + sum_of_least(tails, units)) / units);
  makespan = round_up(makespan);
}

double bounds::round_up(double bound) const {
  return grain > 0 ? std::ceil(bound * (1 - rounding) / grain) * grain : bound;
}

bool bounds::is_reached_by(double length) const { return length <= makespan * (1 + 2 * rounding); }

} // namespace earth::mapping
