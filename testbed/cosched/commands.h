// The subcommands that choose which kernels run together.
#pragma once

#include "testbed/commands/command_line.h"

namespace earth {

inline void add_cosched_commands(command) {}

} // namespace earth
