#pragma once

#include "dataflow/application.h"
#include "dataflow/graph/formats.h"
#include "graph/input_error.h"

#include <gmock/gmock.h>

namespace earth::dataflow {

// From the blocks of a graph in DIF.
inline application application_of(const std::string &blocks) {
  return check_application(parse_graph({"g.dif", "sdf g {" + blocks + "}"}));
}

inline auto is_refused_with(const std::string &cause) {
  return testing::ThrowsMessage<input_error>(testing::HasSubstr(cause));
}

} // namespace earth::dataflow
