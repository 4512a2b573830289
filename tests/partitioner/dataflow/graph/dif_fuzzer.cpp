// libFuzzer's entry point. docs/dataflow-graphs.md says how to run it.
#include "tests/partitioner/dataflow/graph/whole_analysis.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t *data, std::size_t size) {
  earth::dataflow::analyse_or_refuse(std::string(data, data + size));
  return 0;
}
