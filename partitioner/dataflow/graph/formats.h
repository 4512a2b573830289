// Reading a dataflow graph. Mistakes throw input_error.
#pragma once

#include "dataflow/graph/graph.h"
#include "graph/files.h"

namespace earth::dataflow {

// DIF or SDF3's XML, told by how the text begins. `name` chooses among the graphs of a file.
graph parse_graph(const input_file &file, const std::string &name = {});

} // namespace earth::dataflow
