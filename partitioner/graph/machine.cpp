#include "graph/machine.h"

namespace earth {

const std::vector<machine> &named_machines() {
  static const std::vector<machine> machines = {
      {.name = "dual", .eus = 1, .switch_cost = 36},
      {.name = "spn", .eus = 2, .switch_cost = 16},
      {.name = "su", .eus = 1, .switch_cost = 2},
      {.name = "smp", .eus = 4, .switch_cost = 16},
      {.name = "scmp", .eus = 8, .switch_cost = 10},
      // Fixed rather than probed, so that a build does not depend on the computer that makes it.
      // The costs are round estimates: a move is about three cache lines from core to core, and a
      // launch is mostly the waking of a sleeping OS thread.
      {.name = "host",
       .eus = 8,
       .switch_cost = 100,
       .move_cost = 1'500,
       .launch_cost = 20'000,
       .unpredictable_latency = true},
  };
  return machines;
}

std::optional<machine> find_machine(std::string_view name) {
  for (const machine &candidate : named_machines())
    if (candidate.name == name)
      return candidate;
  return std::nullopt;
}

machine one_node_of(machine target) {
  target.node_count = 1;
  target.message_cost = 0;
  return target;
}

machine without_network(machine target) {
  target.eus = target.total_eus();
  return one_node_of(std::move(target));
}

} // namespace earth
