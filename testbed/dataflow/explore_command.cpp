#include "graph/files.h"
#include "testbed/dataflow/commands.h"
#include "testbed/dataflow/exploration.h"

namespace earth {
namespace {

struct explore_options {
  planning_options planning;
  std::string page;
};

void run_explore(const explore_options &options) {
  const planning_options &planning = options.planning;
  if (!options.page.empty())
    check_output(options.page);
  const planning_input input = read_planning_input(planning);
  std::vector<std::string> schedulers = planning.schedulers;
  if (schedulers.empty())
    for (const auto &[name, summary] : dataflow::deployment_schedulers())
      if (name != "milp" && (name != "single-gpu" || input.request.machine.gpus > 0))
        schedulers.emplace_back(name);
  std::vector<std::uint64_t> degrees =
      planning.degrees.empty() ? degrees_to_try(input) : planning.degrees;
  std::ranges::sort(degrees);

  std::vector<dataflow::deployment> plans;
  for (const std::uint64_t degree : degrees)
    for (const std::string &scheduler : schedulers)
      plans.push_back(input.deploy(degree, scheduler));
  const exploration report(input, std::move(plans));
  if (!options.page.empty())
    write_output(options.page, report.format_page());
  if (options.page != "-")
    write_output("-", planning.json ? report.format_json() : report.format_for_people());
}

} // namespace

void add_explore_command(command group) {
  const auto options = std::make_shared<explore_options>();
  command explore =
      group.add_subcommand("explore", "Simulate throughput and latency at each degree and mapping");
  add_planning_options(explore, options->planning,
                       "those in --costs, or those that give 256 to 65,536 tokens", "all but milp");
  explore.add_text({"-o,--report", "FILE", "Write an HTML page with the curves and a Gantt chart"},
                   options->page);
  explore.set_examples({"echo 'sdf g { topology { nodes = a, b; edges = e(a, b); } }' | "
                        "earth dataflow explore - --cpus 2 --degrees 1,64 --report report.html"});
  explore.set_action([options] { run_explore(*options); });
}

} // namespace earth
