#include "dataflow/application.h"

#include "dataflow/graph/analysis.h"
#include "graph/input_error.h"

#include <algorithm>
#include <fmt/format.h>

namespace earth::dataflow {
namespace {

constexpr shipped_actor shipped_actors[] = {
    {.name = "add", .has_kernel = true},
    {.name = "file_sink", .settings = {"path"}},
    {.name = "file_source", .settings = {"path"}},
    {.name = "fir", .settings = {"taps"}, .has_kernel = true},
    {.name = "sink", .settings = {"samples", "count"}, .lends = true},
    {.name = "source", .settings = {"samples"}, .lends = true},
    {.name = "swip", .settings = {"window"}, .has_kernel = true},
    {.name = "vector_sink", .settings = {"samples"}}};

void share_shipped_outputs(graph &flow) {
  std::vector<const edge *> first_out(flow.actors.size());
  for (edge &link : flow.edges) {
    if (link.is_self_loop() || find_shipped(flow.actors[link.from]) == nullptr)
      continue;
    const edge *&first = first_out[link.from];
    if (first == nullptr)
      first = &link;
    if (link.production != first->production)
      throw input_error(
          flow.source, "edge " + excerpt(link.name),
          fmt::format("its production differs from that of {}, though {} has one output",
                      excerpt(first->name), flow.actors[link.from].computation));
    link.from_port = 0;
  }
}

} // namespace

const shipped_actor *find_shipped(const actor &which) {
  const auto *found = std::ranges::find(shipped_actors, which.computation, &shipped_actor::name);
  return found != std::end(shipped_actors) ? found : nullptr;
}

application check_application(graph flow) {
  if (flow.actors.empty())
    throw input_error(flow.source, "the graph has no actors");
  share_shipped_outputs(flow);
  std::vector<std::uint64_t> repetitions = repetitions_of(flow);
  check_liveness(flow, repetitions);
  return {std::move(flow), std::move(repetitions)};
}

} // namespace earth::dataflow
