// The subcommands of `earth dataflow`.
#pragma once

#include "testbed/commands/command_line.h"

namespace earth {

inline void add_dataflow_commands(command) {}

} // namespace earth
