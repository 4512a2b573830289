// The subcommand that maps a task graph.
#pragma once

#include "testbed/commands/command_line.h"

namespace earth {

inline void add_map_command(command) {}

} // namespace earth
