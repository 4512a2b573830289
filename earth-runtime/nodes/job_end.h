// A job ends when node 0 exits. An exit on another node is passed to node 0. A crash needs nothing
// of ours: the launcher ends the other nodes.
#pragma once

#include "channels.h"

namespace earth::nodes {

void prepare_for_end();

void handle_stop(const record &request);
// After records have been exchanged. Does not return if this node was told to stop.
void stop_if_told();

} // namespace earth::nodes
