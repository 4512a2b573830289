#include "testbed/experiments/sweep_options.h"

#include "graph/machine_file.h"
#include "testbed/commands/shared_options.h"
#include "testbed/experiments/report/sweep_page.h"
#include "testbed/experiments/report/sweep_records.h"
#include "testbed/experiments/report/sweep_tables.h"
#include "testbed/experiments/sweep/paper_table.h"

namespace earth {
namespace {

void check_outputs(const sweep_output &output) {
  check_output(output.file);
  if (output.html_file.empty())
    return;
  check_output(output.html_file);
  if (output.html_file == output.file && output.file != "-")
    throw input_error("--html", "names the same file as --output");
}

void measure_and_write(const sweep_spec &spec, const sweep_output &output, auto tabulate,
                       auto format_json, auto format_page) {
  check_outputs(output);
  const std::vector<sweep_cell> cells = measure_sweep(spec, output.jobs);
  // The figures go first, so that a page that cannot be written does not lose them.
  if (output.html_file != output.file)
    write_output(output.file, output.json  ? format_json(spec, cells)
                              : output.csv ? format_sweep_csv(spec, cells)
                                           : format_text_tables(tabulate(spec, cells)));
  if (!output.html_file.empty())
    write_output(output.html_file, format_page(spec, cells));
}

} // namespace

sweep_spec paper_grid() {
  return {.machines = {},
          .methods = {},
          .shapes = {&shapes().front()},
          .remote_shares = {paper_remote_shares.begin(), paper_remote_shares.end()},
          .sizes = {paper_sizes.begin(), paper_sizes.end()},
          .graphs = paper_graphs_per_cell};
}

std::vector<std::string> paper_machine_names() {
  return {paper_machines.begin(), paper_machines.end()};
}

std::vector<machine> resolve_machines(std::span<const std::string> names_or_files) {
  std::vector<machine> machines;
  for (const std::string &name_or_file : names_or_files)
    machines.push_back(keep_to_one_node(resolve_machine(name_or_file)));
  return machines;
}

std::vector<option> add_grid_options(command subcommand, sweep_spec &spec) {
  add_seed_option(subcommand, spec.seed);
  return {
      subcommand.add_numbers({"--remote", "P", "Chances that a node is remote"}, spec.remote_shares,
                             {0, 1}),
      subcommand.add_numbers({"--nodes", "N", "Sizes of graph"}, spec.sizes, generated_sizes),
      subcommand.add_number({"--graphs", "N", "Graphs in each cell"}, spec.graphs, {1, 1'000'000})};
}

void add_jobs_option(command subcommand, unsigned &jobs) {
  subcommand.add_number({"-j,--jobs", "N", "Graphs to work on at once; it changes no figure"}, jobs,
                        {1, 1024});
}

void add_output_options(command subcommand, sweep_output &output) {
  add_jobs_option(subcommand, output.jobs);
  const option json = subcommand.add_flag("--json", "Print one JSON object", output.json);
  subcommand.add_flag("--csv", "Print a row for each algorithm in each cell", output.csv)
      .excludes(json);
  subcommand.add_text({"-o,--output", "FILE", "Write here instead of to standard output"},
                      output.file);
  subcommand.add_text({"--html", "FILE", "Also write a page of curves; with -, only that"},
                      output.html_file);
}

void run_sweep(const sweep_spec &spec, const sweep_output &output) {
  measure_and_write(spec, output, tabulate_sweep, format_sweep_json, format_sweep_page);
}

void run_table(const sweep_spec &spec, const sweep_output &output) {
  measure_and_write(spec, output, tabulate_beside_paper, format_table_json, format_table_page);
}

} // namespace earth
