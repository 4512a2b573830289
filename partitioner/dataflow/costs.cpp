#include "dataflow/costs.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <sstream>

namespace earth::dataflow {
namespace {

double mean_of(const std::vector<double> &times) {
  return std::accumulate(times.begin(), times.end(), 0.0) / static_cast<double>(times.size());
}

block_costs costs_in_graph(const application &given, std::uint64_t degree) {
  block_costs result{.degree = degree, .edges = std::vector<edge_cost>(given.flow.edges.size())};
  for (actor_index index = 0; index < given.flow.actors.size(); ++index) {
    const actor &each = given.flow.actors[index];
    const double firings =
        static_cast<double>(given.repetitions[index]) * static_cast<double>(degree);
    const shipped_actor *shipped = find_shipped(each);
    const double guess = shipped != nullptr && shipped->lends ? 0 : 1;
    result.actors.push_back({firings * (each.cpu_time.empty() ? guess : mean_of(each.cpu_time))});
    if (!each.gpu_time.empty())
      result.actors.back().gpu = firings * mean_of(each.gpu_time);
  }
  return result;
}

block_costs weighted_sum(const block_costs &low, double of_low, const block_costs &high,
                         double of_high, std::uint64_t degree) {
  const auto mix = [&](double a, double b) { return a * of_low + b * of_high; };
  block_costs result{degree};
  for (std::size_t index = 0; index < low.actors.size(); ++index) {
    const actor_cost &a = low.actors[index], &b = high.actors[index];
    result.actors.push_back({mix(a.cpu, b.cpu)});
    if (a.gpu && b.gpu)
      result.actors.back().gpu = mix(*a.gpu, *b.gpu);
  }
  for (std::size_t index = 0; index < low.edges.size(); ++index) {
    const edge_cost &a = low.edges[index], &b = high.edges[index];
    result.edges.push_back({mix(a.between_cores, b.between_cores), mix(a.on_bus, b.on_bus)});
  }
  return result;
}

} // namespace

block_costs costs_at(const application &given, const measured_costs &known, std::uint64_t degree) {
  if (known.degrees.empty())
    return costs_in_graph(given, degree);
  const auto high = std::ranges::lower_bound(known.degrees, degree, {}, &block_costs::degree);
  const auto ratio = [](std::uint64_t a, std::uint64_t b) {
    return static_cast<double>(a) / static_cast<double>(b);
  };
  if (high == known.degrees.begin() || high == known.degrees.end() || high->degree == degree) {
    const block_costs &nearest = high == known.degrees.end() ? known.degrees.back() : *high;
    return weighted_sum(nearest, ratio(degree, nearest.degree), nearest, 0, degree);
  }
  const block_costs &low = *std::prev(high);
  const double along = ratio(degree - low.degree, high->degree - low.degree);
  return weighted_sum(low, 1 - along, *high, along, degree);
}

measured_costs parse_profile(const graph &flow, const std::vector<task_graph> &profiled,
                             const std::string &text) {
  measured_costs result;
  for (const task_graph &tasks : profiled)
    result.degrees.push_back({tasks.degree, std::vector<actor_cost>(flow.actors.size()),
                              std::vector<edge_cost>(flow.edges.size())});
  std::vector<edge_index> connected;
  for (edge_index index = 0; index < flow.edges.size(); ++index)
    if (!flow.edges[index].is_self_loop())
      connected.push_back(index);

  std::istringstream words(text);
  std::string kind;
  words >> kind >> result.device;
  std::set<std::uint64_t> timed;
  std::size_t plan = 0, item = 0;
  for (double time = 0; words >> kind >> plan >> item >> time;) {
    block_costs &costs = result.degrees.at(plan);
    timed.insert(costs.degree);
    if (kind == "edge") {
      edge_cost &cost = costs.edges[connected.at(item)];
      cost.between_cores = time;
      words >> cost.on_bus;
      continue;
    }
    // The actors of a loop are timed together.
    const std::vector<actor_index> &actors = profiled[plan].tasks.at(item).actors;
    for (const actor_index index : actors)
      if (kind == "cpu")
        costs.actors[index].cpu = time / static_cast<double>(actors.size());
      else
        costs.actors[index].gpu = time;
  }
  std::erase_if(result.degrees,
                [&](const block_costs &each) { return !timed.contains(each.degree); });
  std::ranges::sort(result.degrees, {}, &block_costs::degree);
  return result;
}

} // namespace earth::dataflow
