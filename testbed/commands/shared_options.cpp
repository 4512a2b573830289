#include "testbed/commands/shared_options.h"

#include "graph/input_limits.h"
#include "graph/machine_file.h"

namespace earth {

void add_json_option(command subcommand, bool &json) {
  subcommand.add_flag("--json", "Print one JSON object", json);
}

void add_seed_option(command subcommand, std::uint64_t &seed) {
  subcommand.add_number({"--seed", "S", "The same seed gives the same graphs on every platform"},
                        seed, {0, UINT64_MAX});
}

std::string describe_algorithms() {
  std::string lines;
  for (const algorithm &choice : algorithms())
    lines += fmt::format("\n  {:<16} {}", choice.name, choice.summary);
  return lines;
}

const algorithm &algorithm_named(const std::string &name) {
  if (const algorithm *found = find_algorithm(name))
    return *found;
  std::vector<std::string_view> names;
  for (const algorithm &choice : algorithms())
    names.push_back(choice.name);
  throw input_error("--algorithm", fmt::format("expected one of {}; found {}",
                                               fmt::join(names, ", "), excerpt(name)));
}

void add_algorithm_option(command subcommand, const algorithm *&method) {
  subcommand.add_parsed(
      {"--algorithm", "A",
       fmt::format("The partitioner; by default {}{}", method->name, describe_algorithms())},
      [&method](const std::string &name) { method = &algorithm_named(name); });
}

void add_machine_options(command subcommand, std::optional<machine> &target) {
  const auto custom = [&target]() -> machine & {
    return target ? *target : target.emplace(machine{.name = "custom"});
  };
  const option named = subcommand.add_parsed(
      {"--machine", "NAME|FILE", list_machine_names() + ", or a machine file"},
      [&target](const std::string &name_or_file) { target = resolve_machine(name_or_file); });
  option eus = subcommand.add_parsed(
      {"--eus", "N", "The number of execution units"}, [custom](const std::string &text) {
        custom().eus = number_range<unsigned>{1, max_eus}.parse("--eus", text);
      });
  option switch_cost =
      subcommand.add_parsed({"--switch-cost", "D", "Cycles from one thread to the next"},
                            [custom](const std::string &text) {
                              custom().switch_cost =
                                  number_range<double>{0, max_cost}.parse("--switch-cost", text);
                            });
  eus.excludes(named).needs(switch_cost);
  switch_cost.excludes(named).needs(eus);
}

const machine &required_machine(const std::optional<machine> &target, std::string_view subcommand) {
  if (!target)
    throw input_error(subcommand,
                      fmt::format("give --machine ({}, or a file), or else --eus and --switch-cost",
                                  list_machine_names()));
  return *target;
}

machine keep_to_one_node(const machine &target) {
  if (target.node_count > 1)
    fmt::print(stderr,
               "earth: note: {} has {} nodes, and one is used; only `partition` and `score` "
               "simulate more\n",
               printable(target.name), target.node_count);
  return one_node_of(target);
}

} // namespace earth
