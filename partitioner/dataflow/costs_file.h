// The costs file, version 1. docs/dataflow.md describes it.
#pragma once

#include "dataflow/costs.h"
#include "graph/files.h"

namespace earth::dataflow {

std::string format_costs_file(const graph &flow, const measured_costs &costs);

// Throws input_error, also if it lacks an actor or an edge of the graph.
measured_costs parse_costs_file(const graph &flow, const input_file &file);

} // namespace earth::dataflow
