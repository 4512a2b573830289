#include "schedule/mapping/validity.h"
#include "testbed/commands/shared_options.h"
#include "testbed/mapping/commands.h"
#include "testbed/mapping/mapping_options.h"
#include "testbed/mapping/mapping_report.h"
#include "testbed/partitioning/graph_argument.h"

namespace earth {
namespace {

struct map_options {
  graph_argument input;
  mapping_options mapping;
  std::string report_file;
  bool json = false;
};

mapping::problem pose_problem(const ddg &graph, mapping::platform machine) {
  mapping::problem posed;
  posed.machine = machine;
  for (const ddg_node &node : graph.nodes())
    posed.tasks.push_back({node.local, node.gpu, node.remote});
  for (const ddg_edge &edge : graph.edges())
    posed.dependences.push_back({edge.from, edge.to, edge.transfer, edge.transfer});
  return posed;
}

mapping::schedule solve(const mapping::problem &posed, const map_options &options) {
  try {
    return options.mapping.method->run(posed, options.mapping.allowed);
  } catch (const input_error &refusal) {
    throw input_error(input_name(options.input.file), refusal.what());
  }
}

void run_map(const map_options &options) {
  if (options.report_file == "-" && options.json)
    throw input_error("--report", "--json already goes to standard output; name a file");
  if (!options.report_file.empty())
    check_output(options.report_file);
  const ddg graph = read_graph(options.input);
  const mapping::problem posed = pose_problem(graph, options.mapping.machine);
  const mapping::schedule result = solve(posed, options);
  if (const auto violation = find_violation(posed, result))
    throw std::logic_error("run_map: the schedule is not valid: " + *violation);

  const mapped_graph subject{input_name(options.input.file), options.mapping.method->name, graph,
                             posed, result};
  if (!options.report_file.empty())
    write_output(options.report_file, format_mapping_page(subject));
  if (options.report_file != "-")
    write_output("-",
                 options.json ? format_mapping_json(subject) : format_mapping_for_people(subject));
}

} // namespace

void add_map_command(command program) {
  const auto options = std::make_shared<map_options>();
  command map = program.add_subcommand("map", "Schedule a task graph on CPU cores and GPUs");
  add_graph_argument(map, options->input).required();
  add_mapping_options(map, options->mapping).required().shows_default("");
  map.add_text({"--report", "FILE.html", "Also write a page with a Gantt chart"},
               options->report_file);
  add_json_option(map, options->json);
  map.set_examples({"earth gen --nodes 20 | earth map - --cpus 4",
                    "echo 'digraph { b [local=9 gpu=2]; a -> {b c} -> d [transfer=1] }' | "
                    "earth map - --cpus 2 --gpus 1 --scheduler milp --time-limit 10 --json"});
  map.set_action([options] { run_map(*options); });
}

} // namespace earth
