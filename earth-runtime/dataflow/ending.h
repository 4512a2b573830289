// An end travels downstream as a lack of tokens. Upstream, it stops the nodes that can no longer
// affect a sink: an endless source would otherwise run for ever, and keep its EU.
#pragma once

#include "layout.h"

namespace earth::dataflow::detail {

// Before the run. These nodes are there for their own effects, so they are always needed.
void find_parts_with_no_sink(layout &whole);

// Any worker.
inline bool has_ended(const node &actor) {
  return actor.last_firing.load(std::memory_order_relaxed) != endless;
}

// Its own worker, once.
void end(node &actor);

} // namespace earth::dataflow::detail
