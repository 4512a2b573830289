// Which tasks run together in a solution of the linear program, and for how much of their work.
#pragma once

#include "cosched/linear_program.h"
#include "cosched/workload.h"

#include <array>

namespace earth::cosched {

struct co_execution_graph {
  // A task's loop: the work that it does alone.
  std::vector<double> work_alone = {};
  // Without the loops, no part of the graph has two cycles, and no two edges have the same ends.
  std::vector<std::array<portion, 2>> edges = {};
};

// Shares the kinds' times out among their tasks. Each variant gives another optimal vertex.
co_execution_graph build_graph(const workload &load, const std::vector<kind_group> &groups,
                               const program_solution &solution, std::uint32_t variant);

// How much longer the two portions take in turn than together.
double cost_of_breaking(const workload &load, const std::array<portion, 2> &edge);

} // namespace earth::cosched
