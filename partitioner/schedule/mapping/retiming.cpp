// Each transfer becomes a task on one more unit, the bus. One pass in a topological order then
// gives the times, so the result is valid even if the rough times contradict the dependences.
#include "schedule/mapping/retiming.h"

namespace earth::mapping {

schedule retime(const task_graph &graph, const rough_schedule &rough) {
  const unit_index bus = graph.machine().units();
  std::vector<unit_index> units = rough.units;
  std::vector<double> middles = rough.task_middles;
  schedule timed;
  problem steps;
  for (task_index index = 0; index < graph.size(); ++index)
    steps.tasks.push_back(
        {.cpu = graph.duration(index, units[index]), .latency = graph[index].latency});
  for (std::size_t index = 0; index < graph.source().dependences.size(); ++index) {
    const auto [from, to, between_cores, on_bus] = graph.source().dependences[index];
    const bool crosses = graph.crosses_bus(units[from], units[to]);
    if (!crosses || on_bus == 0) {
      steps.dependences.push_back(
          {from, to, crosses || units[from] == units[to] ? 0 : between_cores});
      continue;
    }
    const auto transfer = static_cast<task_index>(steps.tasks.size());
    steps.tasks.push_back({on_bus});
    steps.dependences.insert(steps.dependences.end(), {{from, transfer}, {transfer, to}});
    units.push_back(bus);
    middles.push_back(rough.transfer_middles[index]);
    timed.transfers.push_back({index});
  }

  const task_graph expanded(std::move(steps));
  std::vector<double> free(bus + 1);
  std::vector<double> done(expanded.size());
  timed.tasks.resize(graph.size());
  for (const task_index index : expanded.order_by(middles)) {
    double start = free[units[index]];
    for (const arc &input : expanded.inputs(index))
      start = std::max(start, done[input.other] + input.between_cores);
    free[units[index]] = start + expanded[index].cpu;
    done[index] = free[units[index]] + expanded[index].latency;
    timed.makespan = std::max(timed.makespan, done[index]);
    if (index < graph.size())
      timed.tasks[index] = {units[index], start};
    else
      timed.transfers[index - graph.size()].start = start;
  }
  return timed;
}

} // namespace earth::mapping
