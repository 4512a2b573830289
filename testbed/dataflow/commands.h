// The subcommands of `earth dataflow`.
#pragma once

#include "testbed/commands/command_line.h"

namespace earth {

void add_analyze_command(command group);
void add_vectorize_command(command group);
void add_profile_command(command group);
void add_explore_command(command group);
void add_generate_command(command group);

inline void add_dataflow_commands(command program) {
  command group = program.add_subcommand("dataflow", "Work on a dataflow graph in DIF or SDF3 XML");
  add_analyze_command(group);
  add_vectorize_command(group);
  add_profile_command(group);
  add_explore_command(group);
  add_generate_command(group);
  group.set_examples(
      {"echo 'sdf g { topology { nodes = a, b; edges = e(a, b); } }' | earth dataflow analyze -"});
}

} // namespace earth
