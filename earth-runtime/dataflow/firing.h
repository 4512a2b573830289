// One block of one job. Only its worker may call these.
#pragma once

#include "layout.h"

namespace earth::dataflow::detail {

// Whether it has not ended, its inputs have a block or have ended, and its outputs have room.
bool is_enabled(job &next);

// Fires its nodes, or gives their firings to its stream, and advances `issued`.
void fire_block(job &next);

} // namespace earth::dataflow::detail
