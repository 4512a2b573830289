#include "dataflow/costs_file.h"

#include "graph/input_error.h"
#include "graph/json_stream.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace earth::dataflow {
namespace {

using nlohmann::json;

constexpr std::size_t max_degrees = 1000;

class entry_reader {
public:
  entry_reader(const json &entry, json_place where) : entry_(entry), where_(where) {}

  [[nodiscard]] std::uint64_t degree() const {
    const json &value = where_.member_of(entry_, "degree");
    if (!value.is_number_unsigned() || value == 0)
      where_.at(".degree").refuse("expected a positive integer, found " + describe_value(value));
    return value;
  }

  // The file has the name as JSON can hold it.
  [[nodiscard]] const json &item(const char *list, const std::string &name) const {
    const json &items = where_.member_of(entry_, list);
    const auto found = items.find(json::parse(json_string(name)).get<std::string>());
    if (found == items.end())
      where_.refuse(fmt::format("its {} lack {}; profile the graph again", list, excerpt(name)));
    return *found;
  }

  [[nodiscard]] double time(const json &item, const std::string &name, const char *key) const {
    const std::string place = fmt::format(", {} of {}", key, excerpt(name));
    return where_.at(place).cost(where_.at(place).member_of(item, key));
  }

private:
  const json &entry_;
  json_place where_;
};

block_costs read_entry(const graph &flow, const entry_reader &entry) {
  block_costs costs{entry.degree()};
  for (const actor &each : flow.actors) {
    const json &item = entry.item("actors", each.name);
    costs.actors.push_back({entry.time(item, each.name, "cpu")});
    if (item.contains("gpu"))
      costs.actors.back().gpu = entry.time(item, each.name, "gpu");
  }
  for (const edge &link : flow.edges) {
    const json &item = entry.item("edges", link.name);
    costs.edges.push_back(
        {entry.time(item, link.name, "cores"), entry.time(item, link.name, "bus")});
  }
  return costs;
}

std::string format_entry(const graph &flow, const block_costs &costs) {
  std::vector<std::string> actors, edges;
  for (actor_index index = 0; index < flow.actors.size(); ++index) {
    const actor_cost &cost = costs.actors[index];
    actors.push_back(fmt::format(R"({}: {{"cpu": {}{}}})", json_string(flow.actors[index].name),
                                 cost.cpu,
                                 cost.gpu ? fmt::format(R"(, "gpu": {})", *cost.gpu) : ""));
  }
  for (edge_index index = 0; index < flow.edges.size(); ++index)
    edges.push_back(fmt::format(R"({}: {{"cores": {}, "bus": {}}})",
                                json_string(flow.edges[index].name),
                                costs.edges[index].between_cores, costs.edges[index].on_bus));
  return fmt::format("  {{\"degree\": {},\n   \"actors\": {{{}}},\n   \"edges\": {{{}}}}}",
                     costs.degree, fmt::join(actors, ", "), fmt::join(edges, ", "));
}

} // namespace

std::string format_costs_file(const graph &flow, const measured_costs &costs) {
  std::vector<std::string> entries;
  entries.reserve(costs.degrees.size());
  for (const block_costs &each : costs.degrees)
    entries.push_back(format_entry(flow, each));
  return fmt::format("{{\"version\": 1, \"device\": {}, \"degrees\": [\n{}]}}\n",
                     json_string(costs.device), fmt::join(entries, ",\n"));
}

measured_costs parse_costs_file(const graph &flow, const input_file &file) {
  measured_costs costs;
  const auto read = [&](const json &entry, json_place where) {
    block_costs next = read_entry(flow, {entry, where});
    if (std::ranges::count(costs.degrees, next.degree, &block_costs::degree) != 0)
      where.refuse(fmt::format("degree {} comes twice", next.degree));
    costs.degrees.push_back(std::move(next));
  };
  const json found = read_json(file, {.values = {"version", "device"},
                                      .lists = {{"degrees", max_degrees, read}},
                                      .check_version = check_version_1});
  if (costs.degrees.empty())
    throw input_error(file.name,
                      "it has no `degrees`; `earth dataflow profile` writes such a file");
  if (const auto device = found.find("device"); device != found.end() && device->is_string())
    costs.device = *device;
  std::ranges::sort(costs.degrees, {}, &block_costs::degree);
  return costs;
}

} // namespace earth::dataflow
