#include "dataflow/graph/formats.h"

#include "dataflow/graph/assembly.h"
#include "dataflow/graph/dif_syntax.h"
#include "dataflow/graph/limits.h"
#include "dataflow/graph/sdf3_file.h"
#include "graph/input_error.h"
#include "graph/reading.h"

#include <fmt/core.h>

namespace earth::dataflow {

graph parse_graph(const input_file &file, const std::string &name) {
  if (file.text.size() > max_text_bytes)
    throw input_error(file.name,
                      fmt::format("larger than the limit of {} MiB", max_text_bytes >> 20));
  std::string_view text = content_of(file);
  take_prefix(text, text.find_first_not_of(" \t\r\n"));
  graph flow =
      text.starts_with('<') ? parse_sdf3(file, name) : dif::flatten(file, dif::parse(file), name);
  complete_graph(flow);
  return flow;
}

} // namespace earth::dataflow
