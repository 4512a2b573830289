#include "testbed/dataflow/analysis/flow_argument.h"

#include "dataflow/graph/formats.h"

namespace earth {

void add_flow_argument(command subcommand, flow_argument &input) {
  subcommand
      .add_text({"FILE", "", "A dataflow graph in DIF or SDF3 XML; - is standard input"},
                input.file)
      .required();
  subcommand.add_text(
      {"--graph", "NAME", "Which graph of the file; by default the last that no other uses"},
      input.graph_name);
}

dataflow::graph read_flow(const flow_argument &input) {
  return dataflow::parse_graph(read_input(input.file), input.graph_name);
}

} // namespace earth
