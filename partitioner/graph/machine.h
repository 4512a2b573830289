// The machines that a partition is made for. All costs are in cycles.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace earth {

struct machine {
  std::string name;
  // Of each node.
  unsigned eus = 1;
  // The paper's delta: an EU stays busy this long after a thread ends.
  double switch_cost = 0;
  // The rest is 0 or false on the paper's machines.
  // What a thread pays to start on another EU than the one that enabled it.
  double move_cost = 0;
  // What a region pays once to run as threads at all: its frame, waking an EU, the join.
  double launch_cost = 0;
  // Remote costs are guesses, so no node may be made to wait for a result that it does not need.
  bool unpredictable_latency = false;
  // The computers, all alike, that a network joins. The run starts and ends on node 0.
  unsigned node_count = 1;
  // How long a message takes from one node to another. It keeps no EU busy.
  double message_cost = 0;

  [[nodiscard]] unsigned total_eus() const { return eus * node_count; }

  bool operator==(const machine &) const = default;
};

// The paper's five machines, then `host`.
const std::vector<machine> &named_machines();

std::optional<machine> find_machine(std::string_view name);

// One of the machine's nodes, by itself.
machine one_node_of(machine target);

// One node that has the EUs of all.
machine without_network(machine target);

} // namespace earth
