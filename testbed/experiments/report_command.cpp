#include "graph/files.h"
#include "testbed/commands/shared_options.h"
#include "testbed/experiments/commands.h"
#include "testbed/experiments/report/graph_report.h"
#include "testbed/experiments/sweep_options.h"
#include "testbed/partitioning/graph_argument.h"

namespace earth {
namespace {

struct report_options {
  graph_argument input;
  std::optional<machine> target;
  const algorithm *method = &default_algorithm();
  sweep_spec spec = paper_grid();
  sweep_output output = {.html_file = "report.html"};
};

void report_graph(const report_options &options) {
  const machine target = keep_to_one_node(required_machine(options.target, "report"));
  const graph_report report(
      {input_name(options.input.file), read_graph_for(*options.method, options.input)}, target,
      *options.method);
  write_output(options.output.html_file, report.format_page());
  if (options.output.html_file != "-")
    write_output("-", options.output.json ? report.format_json() : report.format_for_people());
}

void report_table(const report_options &options) {
  sweep_spec spec = options.spec;
  spec.machines = options.target ? std::vector{keep_to_one_node(*options.target)}
                                 : resolve_machines(paper_machine_names());
  spec.methods = with_baselines(*options.method);
  run_table(spec, options.output);
}

} // namespace

void add_report_command(command program) {
  const auto options = std::make_shared<report_options>();
  command report = program.add_subcommand(
      "report", "Write an HTML page: a graph's Gantt chart, or with no graph the table and curves");
  option file = add_graph_argument(report, options->input);
  add_machine_options(report, options->target);
  add_algorithm_option(report, options->method);
  for (const option for_table : add_grid_options(report, options->spec))
    file.excludes(for_table);
  add_jobs_option(report, options->output.jobs);
  report
      .add_text({"-o,--output", "FILE", "The page; with -, instead of the figures"},
                options->output.html_file)
      .shows_default(options->output.html_file);
  add_json_option(report, options->output.json);
  report.set_examples({"earth report --nodes 10,20,50 --graphs 2 -o table.html",
                       "earth gen --shape cholesky | earth report - --machine smp -o gantt.html"});
  report.set_action([options, file] { (file.given() ? report_graph : report_table)(*options); });
}

} // namespace earth
