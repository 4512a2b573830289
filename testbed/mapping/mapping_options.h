// The options of a subcommand that maps tasks.
#pragma once

#include "schedule/mapping/schedulers.h"
#include "testbed/commands/command_line.h"

namespace earth {

struct mapping_options {
  mapping::platform machine;
  const mapping::scheduler *method = &mapping::schedulers().front();
  mapping::effort allowed;
};

// Adds --cpus, --gpus, --scheduler, --time-limit and --start-from, and returns --cpus.
option add_mapping_options(command subcommand, mapping_options &options);

} // namespace earth
