// SDF3's XML. Private to parse_graph.
#pragma once

#include "dataflow/graph/graph.h"
#include "graph/files.h"

namespace earth::dataflow {

// The result still needs complete_graph.
graph parse_sdf3(const input_file &file, const std::string &name);

} // namespace earth::dataflow
