#include "graph/validity.h"

#include "graph/input_error.h"
#include "graph/remote_ancestors.h"

#include <fmt/core.h>

namespace earth {
namespace {

using violation = std::optional<std::string>;

violation check_membership(const ddg &graph, const partition &parts) {
  std::vector<bool> seen(graph.size());
  for (std::size_t thread = 0; thread < parts.threads.size(); ++thread) {
    if (parts.threads[thread].empty())
      return fmt::format("thread {} is empty", thread);
    for (const node_index node : parts.threads[thread]) {
      if (node >= graph.size())
        return fmt::format("thread {} has a node that is not in the graph", thread);
      if (seen[node])
        return fmt::format("node {} is listed twice", excerpt(graph[node].id));
      seen[node] = true;
    }
  }
  for (node_index node = 0; node < graph.size(); ++node)
    if (!seen[node])
      return fmt::format("node {} is in no thread", excerpt(graph[node].id));
  for (const auto [from, to] : parts.signals)
    if (from >= graph.size() || to >= graph.size())
      return "a signal has an end that is not in the graph";
  return std::nullopt;
}

violation check_placement(const partition &parts, const machine &target) {
  if (!parts.placement.empty() && parts.placement.size() != parts.threads.size())
    return fmt::format("{} of {} threads are placed", parts.placement.size(), parts.threads.size());
  for (std::size_t thread = 0; thread < parts.placement.size(); ++thread)
    if (parts.placement[thread] >= target.node_count)
      return fmt::format("thread {} is placed on node {}, and the machine's last is {}", thread,
                         parts.placement[thread], target.node_count - 1);
  return std::nullopt;
}

violation check_split_phase(const ddg &graph, const std::vector<thread_index> &thread_of) {
  for (const ddg_edge &edge : graph.edges())
    if (graph[edge.from].is_remote() && thread_of[edge.from] == thread_of[edge.to])
      return fmt::format("node {} is in the same thread as its remote input {}",
                         excerpt(graph[edge.to].id), excerpt(graph[edge.from].id));
  return std::nullopt;
}

violation check_order(const ddg &graph, const partition &parts,
                      const std::vector<thread_index> &thread_of) {
  std::vector<std::size_t> position(graph.size());
  for (const auto &thread : parts.threads)
    for (std::size_t i = 0; i < thread.size(); ++i)
      position[thread[i]] = i;

  std::vector<ddg_edge> constraints = graph.edges();
  for (const auto [from, to] : parts.signals)
    constraints.push_back({from, to});
  std::vector<ddg_edge> between_threads;
  for (const ddg_edge &edge : constraints) {
    if (thread_of[edge.from] != thread_of[edge.to])
      between_threads.push_back({thread_of[edge.from], thread_of[edge.to]});
    else if (position[edge.from] >= position[edge.to])
      return fmt::format("node {} must come after {} in its thread", excerpt(graph[edge.to].id),
                         excerpt(graph[edge.from].id));
  }

  const auto cycle = find_cycle(static_cast<thread_index>(parts.threads.size()), between_threads);
  if (!cycle.empty())
    return fmt::format("threads {} and {} wait for each other", cycle[0], cycle[1]);
  return std::nullopt;
}

// A thread waits for the inputs of all its nodes, so they must agree on their remote ancestors.
violation check_needless_waits(const ddg &graph, const partition &parts) {
  violation found;
  visit_remote_ancestors(graph, [&](std::span<const std::uint64_t> needs) {
    const auto check = [&](node_index waiter, node_index cause) {
      if (!found && (needs[cause] & ~needs[waiter]) != 0)
        found = fmt::format("node {} waits for a remote result that {} needs and it does not",
                            excerpt(graph[waiter].id), excerpt(graph[cause].id));
    };
    for (const auto &thread : parts.threads)
      for (const node_index node : thread) {
        check(thread.front(), node);
        check(node, thread.front());
      }
    for (const auto [from, to] : parts.signals)
      check(to, from);
  });
  return found;
}

} // namespace

std::optional<std::string> find_violation(const ddg &graph, const partition &parts,
                                          const machine &target) {
  // First, because the other checks index by node.
  if (violation found = check_membership(graph, parts))
    return found;
  if (violation found = check_placement(parts, target))
    return found;
  const std::vector<thread_index> thread_of = threads_by_node(graph, parts);
  if (violation found = check_split_phase(graph, thread_of))
    return found;
  if (violation found = check_order(graph, parts, thread_of))
    return found;
  return target.unpredictable_latency ? check_needless_waits(graph, parts) : std::nullopt;
}

} // namespace earth
