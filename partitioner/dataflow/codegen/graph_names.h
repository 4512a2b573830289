// What generated code calls a graph's actors and parameters.
#pragma once

#include "dataflow/graph/graph.h"

namespace earth::dataflow {

struct actor_names {
  std::string variable;
  std::string type;
  // Its place among the kernels; empty if it surely has none.
  std::optional<std::size_t> kernel = std::nullopt;
  // Each member of its parameters, and an expression in which `given` is the graph's.
  std::vector<std::pair<std::string, std::string>> settings = {};
};

struct parameter_names {
  std::string member;
  // That of the first actor's member that it sets.
  std::string type;
  // Empty if the graph gives it no value.
  std::string preset;
};

struct graph_names {
  std::vector<actor_names> actors = {};
  // Those that some actor uses, in the file's order.
  std::vector<parameter_names> parameters = {};
  // The types of the actors that may have one, each once.
  std::vector<std::string> kernels = {};
};

// Throws input_error if two parameters would get one name.
graph_names names_for(const graph &flow);

} // namespace earth::dataflow
