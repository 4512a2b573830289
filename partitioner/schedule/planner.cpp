#include "schedule/planner.h"

#include "graph/dot_output.h"
#include "graph/evaluation.h"
#include "graph/graph_file.h"
#include "graph/input_limits.h"
#include "graph/machine_file.h"
#include "schedule/algorithms.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>

namespace earth {
namespace {

// A compiler multiplies trip counts, so its estimates can overflow or be NaN.
double usable_cost(double estimate) { return estimate > 0 ? std::min(estimate, max_cost) : 0; }

node_index checked_index(std::size_t index, const plan_request &request) {
  if (index >= request.nodes.size())
    throw std::out_of_range("node " + std::to_string(index) + " is not in the request");
  return static_cast<node_index>(index);
}

ddg to_graph(const plan_request &request) {
  std::vector<ddg_node> nodes;
  nodes.reserve(request.nodes.size());
  for (const plan_node &node : request.nodes)
    nodes.push_back({node.id, usable_cost(node.local), usable_cost(node.remote)});
  std::vector<ddg_edge> edges;
  edges.reserve(request.edges.size());
  for (const auto &[from, to] : request.edges)
    edges.push_back({checked_index(from, request), checked_index(to, request)});
  return {std::move(nodes), std::move(edges)};
}

partition to_partition(const thread_plan &plan, const plan_request &request) {
  partition parts;
  for (const auto &thread : plan.threads) {
    std::vector<node_index> &nodes = parts.threads.emplace_back();
    for (const std::size_t node : thread)
      nodes.push_back(checked_index(node, request));
  }
  for (const auto &[from, to] : plan.signals)
    parts.signals.push_back({checked_index(from, request), checked_index(to, request)});
  return parts;
}

thread_plan to_plan(const partition &parts, const evaluation &figures) {
  thread_plan plan;
  for (const auto &thread : parts.threads)
    plan.threads.emplace_back(thread.begin(), thread.end());
  for (const auto [from, to] : parts.signals)
    plan.signals.emplace_back(from, to);
  plan.t_end = figures.run.t_end;
  plan.t_lowest = figures.bounds.t_lowest;
  plan.efficiency = figures.efficiency;
  return plan;
}

} // namespace

thread_plan plan_threads(const plan_request &request, const machine &target) noexcept {
  try {
    const ddg graph = to_graph(request);
    const partition parts = default_algorithm().run(graph, target);
    return to_plan(parts, evaluate(graph, parts, target));
  } catch (const std::exception &error) {
    // A cyclic request or an invalid partition is our bug, and any plan would miscompile.
    std::fprintf(stderr, "earth: internal error in plan_threads: %s\n", error.what());
    std::abort();
  }
}

std::optional<std::string> dump_plan(const plan_request &request, const thread_plan &plan,
                                     const std::string &stem) noexcept {
  try {
    const ddg graph = to_graph(request);
    const partition parts = to_partition(plan, request);
    write_output(stem + ".json", format_graph_file(graph, parts));
    write_output(stem + ".dot", format_dot(graph, parts));
    return std::nullopt;
  } catch (const std::exception &error) {
    return error.what();
  }
}

std::optional<machine> load_machine(const std::string &name_or_file, std::string &why) noexcept {
  try {
    // A region's threads share a frame, so they stay on one node.
    return one_node_of(resolve_machine(name_or_file));
  } catch (const std::exception &error) {
    why = error.what();
    return std::nullopt;
  }
}

} // namespace earth
