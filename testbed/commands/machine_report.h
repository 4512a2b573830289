// A machine in the form of a machine file.
#pragma once

#include "graph/machine.h"
#include "testbed/commands/json_report.h"

namespace earth {

inline json_report as_machine_file(const machine &target) {
  json_report file = {{"version", 1},
                      {"name", target.name},
                      {"eus", target.eus},
                      {"switch_cost", target.switch_cost},
                      {"move_cost", target.move_cost},
                      {"launch_cost", target.launch_cost},
                      {"unpredictable_latency", target.unpredictable_latency}};
  if (target != one_node_of(target)) {
    file["node_count"] = target.node_count;
    file["message_cost"] = target.message_cost;
  }
  return file;
}

} // namespace earth
