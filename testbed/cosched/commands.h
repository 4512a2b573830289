// The subcommands that choose which kernels run together.
#pragma once

#include "testbed/commands/command_line.h"
#include "testbed/cosched/tables/csv_numbers.h"

namespace earth {

// `cosched` and `cosched-experiment`.
void add_cosched_commands(command program);

void add_cosched_experiment_command(command program);

// The options that both have.
struct cosched_common_options {
  decimal_mark mark = decimal_mark::as_table_shows;
  std::string report_file;
  bool json = false;

  void add_to(command subcommand);
  // Before long work.
  void check_outputs() const;
};

} // namespace earth
