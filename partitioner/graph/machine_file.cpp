#include "graph/machine_file.h"

#include "graph/input_error.h"
#include "graph/input_limits.h"
#include "graph/json_stream.h"

#include <cmath>
#include <filesystem>
#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace earth {
namespace {

using nlohmann::json;

template <unsigned Most> bool is_count(const json &value) {
  if (!value.is_number())
    return false;
  const auto count = value.get<double>();
  return count >= 1 && count <= Most && count == std::floor(count);
}

} // namespace

machine machine_from_json(const input_file &file, const json &object, std::string_view path) {
  const auto refuse = [&](const char *key, std::string_view cause) {
    throw input_error(file.name, path.empty() ? key : fmt::format("{}.{}", path, key), cause);
  };
  for (const char *key : {"eus", "switch_cost"})
    require_member(file, object, key, path);
  // A network that is free by oversight would predict perfect scaling.
  if (object.contains("node_count") && object["node_count"] != 1)
    require_member(file, object, "message_cost", path);

  const auto member = [&](const char *key, const auto &fallback, auto is_valid,
                          std::string_view expected) {
    if (object.contains(key) && !std::invoke(is_valid, object[key]))
      refuse(key, fmt::format("expected {}, found {}", expected, describe_value(object[key])));
    return object.value(key, fallback);
  };
  const auto cost = [&](const char *key) {
    if (object.contains(key) && !is_cost(object[key]))
      refuse(key, why_not_a_cost(object[key]));
    return object.value(key, 0.0);
  };
  return {.name = member("name", file.name, &json::is_string, "a string"),
          .eus =
              member("eus", 1U, is_count<max_eus>, fmt::format("an integer from 1 to {}", max_eus)),
          .switch_cost = cost("switch_cost"),
          .move_cost = cost("move_cost"),
          .launch_cost = cost("launch_cost"),
          .unpredictable_latency =
              member("unpredictable_latency", false, &json::is_boolean, "true or false"),
          .node_count = member("node_count", 1U, is_count<max_node_count>,
                               fmt::format("an integer from 1 to {}", max_node_count)),
          .message_cost = cost("message_cost")};
}

machine parse_machine_file(const input_file &file) {
  const json found = read_json(
      file, {.values = {"version", "name", "eus", "switch_cost", "move_cost", "launch_cost",
                        "unpredictable_latency", "node_count", "message_cost"},
             .check_version = check_version_1});
  return machine_from_json(file, found, "");
}

machine resolve_machine(const std::string &name_or_file) {
  if (const auto named = find_machine(name_or_file))
    return *named;
  std::error_code error;
  if (name_or_file != "-" && !std::filesystem::exists(name_or_file, error) && !error)
    throw input_error(name_or_file,
                      fmt::format("neither a machine ({}) nor a file", list_machine_names()));
  return parse_machine_file(read_input(name_or_file));
}

std::string list_machine_names() {
  std::string names;
  for (const machine &named : named_machines())
    names += (names.empty() ? "" : ", ") + named.name;
  return names;
}

} // namespace earth
