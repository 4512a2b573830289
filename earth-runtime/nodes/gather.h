// Reads the values that the lanes of a loop are waiting for, with one record to a node for each
// list.
#pragma once

#include "channels.h"

namespace earth::nodes {

void gather(std::span<const earth_gather> lists);
void handle_gather(const record &request);

} // namespace earth::nodes
