// What the fuzzer and the mutation test do with any text.
#pragma once

#include "dataflow/graph/analysis.h"
#include "dataflow/graph/formats.h"
#include "graph/input_error.h"

namespace earth::dataflow {

inline bool keeps_its_promises(const graph &flow, const edge &link,
                               const std::vector<std::uint64_t> &repetitions, buffer_size buffer) {
  const std::uint64_t tokens = tokens_per_iteration(link, repetitions);
  return link.production.size() == flow.actors.at(link.from).phases &&
         link.consumption.size() == flow.actors.at(link.to).phases && tokens > 0 &&
         tokens == repetitions[link.to] / link.consumption.size() * sum_of(link.consumption) &&
         buffer.capacity >= link.delay && buffer.capacity <= link.delay + tokens;
}

// Returns whether the text is accepted. Only a bug throws.
inline bool analyse_or_refuse(std::string text) {
  constexpr std::int64_t effort = 2000;
  try {
    const graph flow = parse_graph({"text", std::move(text)});
    const std::vector<std::uint64_t> repetitions = repetitions_of(flow);
    check_liveness(flow, repetitions, effort);
    const std::vector<buffer_size> buffers = buffer_sizes_of(flow, repetitions, effort);
    for (std::size_t i = 0; i < flow.edges.size(); ++i)
      if (!keeps_its_promises(flow, flow.edges[i], repetitions, buffers[i]))
        throw std::logic_error("wrong result for the edge " + flow.edges[i].name);
    return true;
  } catch (const input_error &) {
    return false;
  }
}

} // namespace earth::dataflow
