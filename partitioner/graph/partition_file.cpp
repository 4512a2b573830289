#include "graph/partition_file.h"

#include "graph/input_error.h"
#include "graph/input_limits.h"
#include "graph/json_stream.h"
#include "graph/machine_file.h"
#include "graph/validity.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace earth {
namespace {

using nlohmann::json;

json read_lists(const input_file &file, const ddg &graph, partition &parts,
                std::vector<unsigned> &placement) {
  id_table ids;
  for (const ddg_node &node : graph.nodes())
    ids.insert(node.id);
  const auto read_thread = [&](const json &value, json_place where) {
    std::vector<node_index> &thread = parts.threads.emplace_back();
    for (const json &id : where.array(value))
      thread.push_back(where.node(id, ids));
  };
  const auto read_signal = [&](const json &value, json_place where) {
    if (!value.is_array() || value.size() != 2)
      where.refuse("expected [from, to], found " + describe_value(value));
    parts.signals.push_back(
        {where.at("[0]").node(value[0], ids), where.at("[1]").node(value[1], ids)});
  };
  const auto read_place = [&](const json &value, json_place where) {
    if (!value.is_number_unsigned() || value >= max_node_count)
      where.refuse(fmt::format("expected an integer from 0 to {}, found {}", max_node_count - 1,
                               describe_value(value)));
    placement.push_back(value.get<unsigned>());
  };
  return read_json(file, {{"version", "machine", "algorithm"},
                          {{"threads", max_nodes, read_thread},
                           {"signals", max_edges, read_signal},
                           {"placement", max_nodes, read_place}},
                          check_version_1});
}

machine named_machine(const input_file &file, const json &found) {
  constexpr std::string_view remedy = "give --machine, or else --eus and --switch-cost";
  if (!found.contains("machine"))
    throw input_error(file.name, "top level", fmt::format("no \"machine\" is named; {}", remedy));
  const json &named = found["machine"];
  if (named.is_object())
    return machine_from_json(file, named, "machine");
  if (const auto known = named.is_string() ? find_machine(named.get<std::string>()) : std::nullopt)
    return *known;
  throw input_error(file.name, "machine",
                    fmt::format("expected an object or one of {}, found {}; {}",
                                list_machine_names(), describe_value(named), remedy));
}

} // namespace

saved_partition parse_partition_file(const input_file &file, const ddg &graph,
                                     const std::optional<machine> &given) {
  saved_partition saved;
  const json found = read_lists(file, graph, saved.parts, saved.placement);
  require_member(file, found, "threads");
  saved.target = given ? *given : named_machine(file, found);
  if (const json algorithm = found.value("algorithm", json()); algorithm.is_string())
    saved.algorithm = algorithm.get<std::string>();
  if (const auto violation = find_violation(graph, saved.parts, saved.target))
    throw input_error(file.name, "threads", "not a valid partition: " + *violation);
  return saved;
}

} // namespace earth
