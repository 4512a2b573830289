#include "testbed/mapping/mapping_options.h"

#include "graph/input_limits.h"

namespace earth {
namespace {

const mapping::scheduler *scheduler_named(std::string_view option, const std::string &name) {
  if (const mapping::scheduler *found = mapping::find_scheduler(name))
    return found;
  std::vector<std::string_view> names;
  for (const mapping::scheduler &choice : mapping::schedulers())
    names.push_back(choice.name);
  throw input_error(
      option, fmt::format("expected one of {}; found {}", fmt::join(names, ", "), excerpt(name)));
}

} // namespace

option add_mapping_options(command subcommand, mapping_options &options) {
  const option cpus = subcommand.add_number({"--cpus", "P", "The number of CPU cores"},
                                            options.machine.cpus, {1, max_eus});
  subcommand.add_number({"--gpus", "G", "The number of GPUs, which share one bus"},
                        options.machine.gpus, {0, max_eus});
  std::string help = fmt::format("The scheduler; by default {}", options.method->name);
  for (const mapping::scheduler &choice : mapping::schedulers())
    help += fmt::format("\n  {:<5} {}", choice.name, choice.summary);
  subcommand.add_parsed({"--scheduler", "S", help}, [&options](const std::string &name) {
    options.method = scheduler_named("--scheduler", name);
  });
  subcommand.add_number({"--time-limit", "SECONDS", "When milp stops and reports its gap"},
                        options.allowed.time_limit_seconds, {0, 1e6});
  subcommand.add_parsed({"--start-from", "S", "Whose schedule milp has to beat; by default best"},
                        [&options](const std::string &name) {
                          options.allowed.start_from = scheduler_named("--start-from", name);
                        });
  return cpus;
}

} // namespace earth
