#include "graph/bounds.h"

#include <algorithm>

namespace earth {

std::vector<double> earliest_starts(const ddg &graph) {
  std::vector<double> start(graph.size(), 0);
  for (const node_index node : graph.topological_order()) {
    const double arrival = start[node] + graph[node].local + graph[node].remote;
    for (const node_index consumer : graph.successors(node))
      start[consumer] = std::max(start[consumer], arrival);
  }
  return start;
}

std::vector<double> paths_to_end(const ddg &graph) {
  std::vector<double> path(graph.size(), 0);
  const std::vector<node_index> &order = graph.topological_order();
  for (auto node = order.rbegin(); node != order.rend(); ++node) {
    double rest = 0;
    for (const node_index consumer : graph.successors(*node))
      rest = std::max(rest, path[consumer]);
    path[*node] = rest + graph[*node].local + graph[*node].remote;
  }
  return path;
}

time_bounds compute_bounds(const ddg &graph, const machine &target) {
  const std::vector<double> start = earliest_starts(graph);
  time_bounds bounds;
  for (node_index node = 0; node < graph.size(); ++node) {
    bounds.t_crit = std::max(bounds.t_crit, start[node] + graph[node].local + graph[node].remote);
    bounds.work += graph[node].local;
  }
  bounds.t_lowest = std::max(bounds.t_crit, bounds.work / target.total_eus());
  return bounds;
}

} // namespace earth
