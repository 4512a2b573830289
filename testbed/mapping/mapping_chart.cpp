#include "testbed/mapping/mapping_chart.h"

#include <fmt/core.h>
#include <set>

namespace earth {
namespace {

using mapping::unit_index;

// Past this, neighbouring units of a kind share a lane.
constexpr std::size_t most_lanes_of_a_kind = 32;

enum bar_style : std::uint32_t { on_core, on_gpu, on_bus };

// Returns the lane of each unit that has a task.
std::vector<std::uint32_t> add_unit_lanes(gantt_chart &chart, const mapping::platform &machine,
                                          const mapping::schedule &result) {
  std::set<unit_index> used[2];
  for (const mapping::placement &place : result.tasks)
    used[machine.is_gpu(place.unit) ? 1 : 0].insert(place.unit);
  std::vector<std::uint32_t> lanes(machine.units());
  for (const std::set<unit_index> &kind : used) {
    const std::size_t per_lane = (kind.size() + most_lanes_of_a_kind - 1) / most_lanes_of_a_kind;
    std::size_t count = 0;
    for (const unit_index unit : kind) {
      if (count++ % per_lane == 0)
        chart.lanes.push_back({unit_name(machine, unit) + (per_lane > 1 ? "…" : "")});
      lanes[unit] = static_cast<std::uint32_t>(chart.lanes.size() - 1);
    }
  }
  return lanes;
}

} // namespace

gantt_chart chart_mapping(const mapping::problem &given, const mapping::schedule &result,
                          std::span<const std::string> names) {
  gantt_chart chart{.time_label = "time", .styles = {{"task on a core", "#8fcdf0"}}};
  const std::vector<std::uint32_t> lanes = add_unit_lanes(chart, given.machine, result);
  for (mapping::task_index index = 0; index < result.tasks.size(); ++index) {
    const auto [unit, start] = result.tasks[index];
    chart.bars.push_back({lanes[unit], given.machine.is_gpu(unit) ? on_gpu : on_core, start,
                          start + duration(given, index, unit), names[index]});
  }
  if (given.machine.gpus == 0)
    return chart;
  chart.styles.insert(chart.styles.end(), {{"task on a GPU", "#f0a85a"}, {"transfer", "#dcdcdc"}});
  const auto bus = static_cast<std::uint32_t>(chart.lanes.size());
  chart.lanes.push_back({"bus"});
  for (const auto &[index, start] : result.transfers) {
    const mapping::dependence &edge = given.dependences[index];
    chart.bars.push_back({bus, on_bus, start, start + edge.on_bus,
                          fmt::format("{} → {}", names[edge.from], names[edge.to])});
  }
  return chart;
}

} // namespace earth
