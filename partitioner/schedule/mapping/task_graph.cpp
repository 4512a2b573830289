#include "schedule/mapping/task_graph.h"

#include <queue>
#include <stdexcept>

namespace earth::mapping {

task_graph::task_graph(problem given)
    : problem_(std::move(given)), inputs_(size()), outputs_(size()) {
  if (machine().cpus == 0)
    throw std::invalid_argument("task_graph: the machine has no core");
  for (std::uint32_t index = 0; index < problem_.dependences.size(); ++index) {
    const dependence &edge = problem_.dependences[index];
    inputs_.at(edge.to).push_back({edge.from, index, edge.between_cores, edge.on_bus});
    outputs_.at(edge.from).push_back({edge.to, index, edge.between_cores, edge.on_bus});
  }
  order_ = order_by(std::vector<double>(size()));
  if (order_.size() != size())
    throw std::invalid_argument("task_graph: the dependences have a cycle");
}

task_graph task_graph::mirrored() const {
  problem mirror = problem_;
  for (dependence &edge : mirror.dependences)
    std::swap(edge.from, edge.to);
  return task_graph(std::move(mirror));
}

std::vector<task_index> task_graph::order_by(std::span<const double> keys) const {
  using entry = std::pair<double, task_index>;
  std::priority_queue<entry, std::vector<entry>, std::greater<>> ready;
  std::vector<std::size_t> missing(size());
  for (task_index index = 0; index < size(); ++index) {
    missing[index] = inputs(index).size();
    if (missing[index] == 0)
      ready.emplace(keys[index], index);
  }
  std::vector<task_index> order;
  order.reserve(size());
  while (!ready.empty()) {
    order.push_back(ready.top().second);
    ready.pop();
    for (const arc &output : outputs(order.back()))
      if (--missing[output.other] == 0)
        ready.emplace(keys[output.other], output.other);
  }
  return order;
}

} // namespace earth::mapping
