#include "graph/files.h"
#include "testbed/commands/machine_report.h"
#include "testbed/commands/shared_options.h"
#include "testbed/execution/busy_work.h"
#include "testbed/execution/calibration.h"
#include "testbed/execution/commands.h"
#include "testbed/execution/network_calibration.h"

#include <earth/runtime.h>

#include <cmath>

namespace earth {
namespace {

struct calibrate_options {
  std::string output = "-";
  std::optional<std::string> launcher;
  bool json = false;
};

std::string format_for_people(const machine &measured) {
  const auto cost = [](std::string_view label, double cycles) {
    return fmt::format("{:<12} {:.0f} cycles ({:.0f} ns)\n", label, cycles,
                       cycles * processor_cycle_ns());
  };
  std::string text =
      fmt::format("{:<12} {}\n{:<12} {} ns\n", "EUs", measured.eus, "cycle", processor_cycle_ns()) +
      cost("switch cost", measured.switch_cost) + cost("move cost", measured.move_cost) +
      cost("launch cost", measured.launch_cost);
  if (measured.node_count > 1)
    text += fmt::format("{:<12} {}\n", "nodes", measured.node_count) +
            cost("message cost", measured.message_cost);
  return text;
}

void calibrate(const calibrate_options &options) {
  earth_trace_pause(1); // It would be measured too.
  // First, while no EU of ours competes with the ranks.
  const auto network =
      options.launcher ? measure_network(*options.launcher) : network_measurement{};
  machine measured = measure_machine();
  measured.node_count = network.node_count;
  measured.message_cost = std::round(network.message_ns / processor_cycle_ns());
  json_report file = as_machine_file(measured);
  file["cycle_ns"] = processor_cycle_ns();
  write_output(options.output, file.dump(2) + "\n");
  if (options.output != "-")
    write_output("-", options.json ? format_json_report(file) : format_for_people(measured));
  if (has_missed_an_eu(measured))
    fmt::print(stderr, "earth: note: a second EU did not get a core in time, so the move or launch "
                       "cost is far too high; calibrate again on an idle machine\n");
}

} // namespace

void add_calibrate_command(command program) {
  const auto options = std::make_shared<calibrate_options>();
  command subcommand =
      program.add_subcommand("calibrate", "Measure this machine into a machine file");
  subcommand.add_text(
      {"-o,--output", "FILE", "Write the file there instead of to stdout, and print a table"},
      options->output);
  subcommand.add_parsed(
      {"--launcher", "COMMAND",
       "Measure the network too, between ranks started by a command such as 'mpirun -n 2'"},
      [options](const std::string &text) { options->launcher = text; });
  add_json_option(subcommand, options->json);
  subcommand.set_examples({"earth calibrate -o machine.json",
                           "earth gen --nodes 20 | earth partition - --machine machine.json"});
  subcommand.set_action([options] { calibrate(*options); });
}

} // namespace earth
