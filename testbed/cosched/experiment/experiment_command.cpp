#include "testbed/cosched/commands.h"
#include "testbed/cosched/experiment/experiment_report.h"
#include "testbed/experiments/sweep/parallel.h"

#include <algorithm>

namespace earth {
namespace {

struct experiment_options {
  std::vector<std::string> speeds_files;
  std::string durations_file;
  cosched_experiment::design plan;
  unsigned jobs = usable_cores();
  cosched_common_options common;
};

cosched_experiment::design complete_design(const experiment_options &options) {
  cosched_experiment::design plan = options.plan;
  std::ranges::sort(plan.sizes);
  plan.sizes.erase(std::unique(plan.sizes.begin(), plan.sizes.end()), plan.sizes.end());
  for (const std::string &file : options.speeds_files)
    plan.subjects.push_back({read_speeds(read_input(file), options.common.mark)});
  if (!options.durations_file.empty()) {
    const input_file file = read_input(options.durations_file);
    for (cosched_experiment::subject &measured : plan.subjects)
      measured.durations = read_durations(file, measured.speeds, options.common.mark);
  }
  return plan;
}

void run_experiment(const experiment_options &options) {
  const cosched_common_options &common = options.common;
  common.check_outputs();
  const cosched_experiment::design plan = complete_design(options);
  const cosched_experiment::results found = run(plan, options.jobs);
  if (!common.report_file.empty())
    write_output(common.report_file, format_page(plan, found));
  if (common.report_file != "-")
    write_output("-", common.json ? format_json(plan, found) : format_for_people(plan, found));
}

} // namespace

void add_cosched_experiment_command(command program) {
  const auto options = std::make_shared<experiment_options>();
  cosched_experiment::design &plan = options->plan;
  command experiment = program.add_subcommand(
      "cosched-experiment", "Compare the methods of cosched on random tasks, as their paper does");
  experiment
      .add_repeated({"--speeds", "CSV", "A table of speeds, as for cosched; repeat it for more"},
                    options->speeds_files)
      .required();
  experiment.add_numbers({"--tasks", "N,...", "The sizes of the instances"}, plan.sizes, {1, 2000});
  experiment.add_number({"--instances", "N", "For each table, family and size"}, plan.instances,
                        {1, 10'000});
  const option spread =
      experiment.add_number({"--spread", "R", "A kind's duration is drawn log-uniform from 1 to R"},
                            plan.spread, {1, 1e6});
  experiment
      .add_text({"--durations", "CSV", "A table with the columns kind and time, instead of draws"},
                options->durations_file)
      .excludes(spread);
  experiment.add_number({"--seed", "S", "The same seed gives the same instances"}, plan.seed,
                        {0, UINT64_MAX});
  experiment.add_number({"-j,--jobs", "N", "Instances to work on at once; it changes no figure"},
                        options->jobs, {1, 4096});
  options->common.add_to(experiment);
  experiment.set_examples(
      {R"(printf 'kind,copy,gemm\ncopy,0.5,0.9\ngemm,0.8,0.5\n' > speeds.csv)",
       "earth cosched-experiment --speeds speeds.csv --tasks 10,20 --instances 3 --report r.html"});
  experiment.set_action([options] { run_experiment(*options); });
}

} // namespace earth
