#include "testbed/cosched/commands.h"
#include "testbed/dataflow/commands.h"
#include "testbed/doctor/commands.h"
#include "testbed/execution/commands.h"
#include "testbed/experiments/commands.h"
#include "testbed/mapping/commands.h"
#include "testbed/partitioning/commands.h"

int main(int argc, char **argv) {
  using namespace earth;
  return run_command_line(argc, argv, [](command program) {
    add_partitioning_commands(program);
    add_experiment_commands(program);
    add_execution_commands(program);
    add_map_command(program);
    add_dataflow_commands(program);
    add_cosched_commands(program);
    add_doctor_command(program);
    program.set_examples({"earth gen --nodes 20 | earth partition - --machine smp"});
  });
}
