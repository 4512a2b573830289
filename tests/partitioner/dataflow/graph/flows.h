// Graphs from text, for the tests of the readers and the analysis.
#pragma once

#include "dataflow/graph/analysis.h"
#include "dataflow/graph/formats.h"
#include "tests/partitioner/graph/fixtures.h"

namespace earth::dataflow {

using counts = std::vector<std::uint64_t>;

inline graph flow_of(const std::string &text, const std::string &name = {}) {
  return parse_graph({"f", text}, name);
}

inline std::string refusal_to_read(const std::string &text, const std::string &name = {}) {
  return refusal_of([&] { flow_of(text, name); });
}

// Each is such as "e: a.0 2,1 -> b.1 3 +4", with the ports, the rates and any delay.
inline std::vector<std::string> edges_of(const graph &flow) {
  const auto end = [&](actor_index who, std::uint32_t port, const counts &rates) {
    std::string text = flow.actors[who].name + "." + std::to_string(port);
    for (std::size_t i = 0; i < rates.size(); ++i)
      text += (i == 0 ? " " : ",") + std::to_string(rates[i]);
    return text;
  };
  std::vector<std::string> lines;
  lines.reserve(flow.edges.size());
  for (const edge &link : flow.edges)
    lines.push_back(link.name + ": " + end(link.from, link.from_port, link.production) + " -> " +
                    end(link.to, link.to_port, link.consumption) +
                    (link.delay > 0 ? " +" + std::to_string(link.delay) : ""));
  return lines;
}

} // namespace earth::dataflow
