// Puts a cover's caterpillars in order, in linear time. A spine is a trail of spine edges. Trails
// that start at a node with an odd number of them left, and go on while they can, visit each node
// once for every two. At its first visit a node also does its work alone and its legs.
#include "cosched/caterpillars.h"

#include <utility>

namespace earth::cosched {
namespace {

class caterpillar_walker {
public:
  caterpillar_walker(const co_execution_graph &graph, const caterpillar_cover &cover)
      : graph_(graph), nodes_(graph.work_alone.size()) {
    for (task_index node = 0; node < nodes_.size(); ++node)
      nodes_[node].work_alone = graph.work_alone[node];
    // A trail takes a node's last edge first. So it goes round a cycle as soon as it meets one,
    // and leaves no ring behind.
    for (const bool on_cycle : {false, true})
      for (std::uint32_t edge = 0; edge < graph.edges.size(); ++edge)
        if (cover.is_on_cycle[edge] == on_cycle)
          add_edge(edge, cover.roles[edge]);
  }

  std::vector<step> walk() && {
    for (task_index node = 0; node < nodes_.size(); ++node)
      if (nodes_[node].spine_degree % 2 == 1)
        walk_trail(node);
    for (task_index node = 0; node < nodes_.size(); ++node)
      if (nodes_[node].work_alone > 0 || !nodes_[node].legs.empty())
        visit(node);
    return std::move(steps_);
  }

private:
  struct node_data {
    double work_alone = 0;
    std::vector<std::uint32_t> legs;
    std::vector<std::uint32_t> spine_edges;
    std::uint32_t spine_degree = 0;
  };

  void add_edge(std::uint32_t edge, edge_role role) {
    const auto &ends = graph_.edges[edge];
    if (role == edge_role::two_leaves)
      add_step(edge);
    if (role == edge_role::first_is_leaf || role == edge_role::second_is_leaf)
      nodes_[ends[role == edge_role::first_is_leaf ? 1 : 0].task].legs.push_back(edge);
    for (const auto &[task, work] : ends)
      if (role == edge_role::broken) {
        nodes_[task].work_alone += work;
      } else if (role == edge_role::spine) {
        nodes_[task].spine_edges.push_back(edge);
        ++nodes_[task].spine_degree;
      }
  }

  void add_step(std::uint32_t edge) {
    steps_.push_back({graph_.edges[edge][0], graph_.edges[edge][1]});
  }

  void visit(task_index node) {
    // Even with no work: the charge for a preemption is paid in this step.
    steps_.push_back({{node, std::exchange(nodes_[node].work_alone, 0)}});
    for (const std::uint32_t leg : std::exchange(nodes_[node].legs, {}))
      add_step(leg);
  }

  void walk_trail(task_index node) {
    for (visit(node); nodes_[node].spine_degree > 0; visit(node)) {
      auto &edges = nodes_[node].spine_edges;
      while (is_walked_[edges.back()])
        edges.pop_back();
      const std::uint32_t edge = edges.back();
      const auto &[first, second] = graph_.edges[edge];
      is_walked_[edge] = true;
      --nodes_[first.task].spine_degree;
      --nodes_[second.task].spine_degree;
      add_step(edge);
      node = first.task == node ? second.task : first.task;
    }
  }

  const co_execution_graph &graph_;
  std::vector<node_data> nodes_;
  std::vector<bool> is_walked_ = std::vector<bool>(graph_.edges.size());
  std::vector<step> steps_;
};

} // namespace

std::vector<step> walk_caterpillars(const co_execution_graph &graph,
                                    const caterpillar_cover &cover) {
  return caterpillar_walker(graph, cover).walk();
}

} // namespace earth::cosched
