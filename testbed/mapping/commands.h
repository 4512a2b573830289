// The subcommand that maps a task graph.
#pragma once

#include "testbed/commands/command_line.h"

namespace earth {

void add_map_command(command program);

} // namespace earth
