#include "graph/graph_file.h"
#include "testbed/commands/shared_options.h"
#include "testbed/dataflow/commands.h"
#include "testbed/dataflow/planning_options.h"
#include "testbed/experiments/render/data_table.h"

namespace earth {
namespace {

using namespace dataflow;

struct vectorize_options {
  planning_options planning;
  std::uint64_t degree = 1;
  std::string output;
};

// A task is known by its first actor. An edge has one cost there, so the bus's wins.
ddg graph_file_of(const graph &flow, const deployment &plan) {
  const mapping::problem block = one_block_of(plan.work);
  std::vector<ddg_node> nodes;
  nodes.reserve(block.tasks.size());
  for (task_index task = 0; task < block.tasks.size(); ++task)
    nodes.push_back({.id = flow.actors[plan.vectorized.tasks[task].actors.front()].name,
                     .local = block.tasks[task].cpu,
                     .gpu = block.tasks[task].gpu});
  std::vector<ddg_edge> edges;
  edges.reserve(block.dependences.size());
  for (const mapping::dependence &link : block.dependences)
    edges.push_back({link.from, link.to, link.on_bus > 0 ? link.on_bus : link.between_cores});
  return {std::move(nodes), std::move(edges)};
}

std::string format_tasks(const application &given, const deployment &plan, bool json) {
  const std::uint64_t degree = plan.vectorized.degree;
  data_table table{fmt::format("Tasks of one block at degree {}", degree),
                   {"task", "actor", "firings", "cpu time", "gpu time"},
                   2};
  json_report tasks = json_report::array();
  for (task_index task = 0; task < plan.work.tasks.size(); ++task) {
    const mapping::task &time = plan.work.tasks[task];
    json_report firings = json_report::object();
    for (const actor_index index : plan.vectorized.tasks[task].actors) {
      const std::string &name = given.flow.actors[index].name;
      const bool is_first = firings.empty();
      firings[name] = given.repetitions[index] * degree;
      table.rows.push_back({{std::to_string(task)},
                            {name},
                            {firings[name].dump()},
                            {is_first ? fmt::format("{:.6g}", time.cpu) : ""},
                            {time.gpu ? fmt::format("{:.6g}", *time.gpu) : ""}});
    }
    tasks.push_back({{"firings", firings},
                     {"cpu", time.cpu},
                     {"gpu", time.gpu ? json_report(*time.gpu) : json_report()}});
  }
  return json ? format_json_report(
                    {{"degree", degree}, {"tasks", tasks}, {"notes", plan.vectorized.notes}})
              : format_text_tables({&table, 1}) + format_notes(plan.vectorized.notes);
}

void run_vectorize(const vectorize_options &options) {
  const planning_input input = read_planning_input(options.planning);
  const deployment plan = input.deploy(options.degree, "single-cpu");
  if (!options.output.empty())
    write_output(options.output, format_graph_file(graph_file_of(input.application.flow, plan)));
  if (options.output != "-")
    write_output("-", format_tasks(input.application, plan, options.planning.json));
}

} // namespace

void add_vectorize_command(command group) {
  const auto options = std::make_shared<vectorize_options>();
  command vectorize = group.add_subcommand("vectorize", "Group the firings of a block into tasks");
  add_flow_argument(vectorize, options->planning.input);
  vectorize.add_number({"--degree", "B", "Iterations of the graph in a block"}, options->degree,
                       degree_range);
  add_costs_option(vectorize, options->planning.costs_file);
  vectorize.add_text({"-o,--output", "FILE", "Write the tasks as a graph file, for `earth map`"},
                     options->output);
  add_json_option(vectorize, options->planning.json);
  vectorize.set_examples({"echo 'sdf g { topology { nodes = a, b; edges = e(a, b); } }' | "
                          "earth dataflow vectorize - --degree 64 -o - | earth map - --cpus 2"});
  vectorize.set_action([options] { run_vectorize(*options); });
}

} // namespace earth
