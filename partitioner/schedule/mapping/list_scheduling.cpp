// Topcuoglu, Hariri and Wu, "Performance-Effective and Low-Complexity Task Scheduling for
// Heterogeneous Computing": take the tasks by upward rank, and insert each where it ends first.
// Here its transfers also have to find room on the bus. O((tasks + dependences) log tasks).
#include "schedule/mapping/list_scheduling.h"

#include "schedule/mapping/schedule_builder.h"

namespace earth::mapping {
namespace {

double gpus_for(const task_graph &graph, task_index index) {
  return graph.fits_gpu(index) ? graph.machine().gpus : 0;
}

double mean_duration(const task_graph &graph, task_index index) {
  const double cores = graph.machine().cpus;
  const double gpus = gpus_for(graph, index);
  return (cores * graph[index].cpu + gpus * graph[index].gpu.value_or(0)) / (cores + gpus);
}

// Over the pairs of different units that its ends may have.
double mean_transfer(const task_graph &graph, task_index from, const arc &output) {
  const double cores = graph.machine().cpus;
  const double first = gpus_for(graph, from);
  const double second = gpus_for(graph, output.other);
  const double of_cores = cores * (cores - 1);
  const double on_bus = cores * (first + second) + first * second - std::min(first, second);
  return (of_cores * output.between_cores + on_bus * output.on_bus) /
         std::max(of_cores + on_bus, 1.0);
}

} // namespace

std::vector<double> upward_keys(const task_graph &graph, double transfer_weight) {
  std::vector<double> keys(graph.size());
  for (std::size_t place = graph.size(); place-- > 0;) {
    const task_index index = graph.topological_order()[place];
    double rest = 0;
    for (const arc &output : graph.outputs(index))
      rest = std::max(rest,
                      transfer_weight * mean_transfer(graph, index, output) - keys[output.other]);
    keys[index] = -(mean_duration(graph, index) + graph[index].latency + rest);
  }
  return keys;
}

schedule place_greedily(const task_graph &graph, std::span<const task_index> order,
                        const prices &price) {
  schedule_builder builder(graph);
  for (const task_index next : order) {
    builder.take_up(next);
    offer cheapest;
    double least = never;
    for (const unit_index unit : builder.promising_units()) {
      const offer made = builder.offer_on(unit);
      const double cost = made.end() + price.bus * made.bus_time + price.delay * made.delays +
                          (graph.machine().is_gpu(unit) ? price.gpu : price.core) * made.duration;
      if (cost < least) {
        least = cost;
        cheapest = made;
      }
    }
    builder.accept(cheapest);
  }
  return builder.finish();
}

schedule place_on(const task_graph &graph, std::span<const task_index> order,
                  std::span<const unit_index> units) {
  schedule_builder builder(graph);
  for (const task_index next : order) {
    builder.take_up(next);
    builder.accept(builder.offer_on(units[next]));
  }
  return builder.finish();
}

schedule schedule_heft(const task_graph &graph) {
  return place_greedily(graph, graph.order_by(upward_keys(graph, 1)), {});
}

} // namespace earth::mapping
