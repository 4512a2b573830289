#include "graph/input_limits.h"
#include "testbed/commands/shared_options.h"
#include "testbed/cosched/commands.h"
#include "testbed/cosched/plan_report.h"
#include "testbed/cosched/tables/input_tables.h"

namespace earth {
namespace {

struct cosched_options {
  std::string speeds_file;
  std::string times_file;
  const cosched::method *method = &cosched_method_named("caterpillar-split");
  std::uint32_t gpus = 1;
  double preemption_cost = 0;
  cosched_common_options common;
};

double bound_makespan(const cosched::problem &given, std::string_view source) {
  try {
    return cosched::lower_bound(given);
  } catch (const std::length_error &refusal) {
    throw input_error(source, refusal.what());
  }
}

void run_cosched(const cosched_options &options) {
  const cosched_common_options &common = options.common;
  if (options.speeds_file == "-" && options.times_file == "-")
    throw input_error("--times", "--speeds already reads standard input; name a file");
  common.check_outputs();
  const named_speeds speeds = read_speeds(read_input(options.speeds_file), common.mark);
  if (std::ranges::any_of(speeds.table.cells, [](double speed) { return speed >= 10; }))
    fmt::print(stderr,
               "note: a speed is 10 or more, where a task alone has 1; are they percentages?\n");
  const named_tasks tasks = read_times(read_input(options.times_file), speeds, common.mark);
  const cosched::problem given{speeds.table, tasks.tasks, options.gpus, options.preemption_cost};
  const std::string source = input_name(options.times_file);
  const cosched::schedule made = plan_checked(*options.method, given, source);

  const planned_tasks plan{
      .source = source,
      .method = options.method->name,
      .names = tasks.names,
      .given = given,
      .made = made,
      .lower_bound = bound_makespan(given, source),
      .sequential = plan_checked(cosched_method_named("sequential"), given, source).makespan};
  if (!common.report_file.empty())
    write_output(common.report_file, format_plan_page(plan));
  if (common.report_file != "-")
    write_output("-", common.json ? format_plan_json(plan) : format_plan_for_people(plan));
}

void add_method_option(command subcommand, const cosched::method *&method) {
  std::string help = fmt::format("By default {}", method->name);
  for (const cosched::method &choice : cosched::methods())
    help += fmt::format("\n  {:<18} {}", choice.name, choice.summary);
  subcommand.add_parsed({"--method", "M", help}, [&method](const std::string &name) {
    method = &cosched_method_named(name);
  });
}

} // namespace

void cosched_common_options::add_to(command subcommand) {
  subcommand.add_parsed(
      {"--decimal-mark", "point|comma", "How to read 1,234 and 1.234, if a table does not show it"},
      [this](const std::string &name) {
        if (name != "point" && name != "comma")
          throw input_error("--decimal-mark", "expected point or comma, found " + excerpt(name));
        mark = name == "point" ? decimal_mark::point : decimal_mark::comma;
      });
  subcommand.add_text({"--report", "FILE.html", "Also write a page with charts"}, report_file);
  add_json_option(subcommand, json);
}

void cosched_common_options::check_outputs() const {
  if (report_file == "-" && json)
    throw input_error("--report", "--json already goes to standard output; name a file");
  if (!report_file.empty())
    check_output(report_file);
}

void add_cosched_commands(command program) {
  const auto options = std::make_shared<cosched_options>();
  command plan = program.add_subcommand("cosched", "Choose which kernels share a GPU, and when");
  plan.add_text({"--speeds", "CSV",
                 "A square table: the speed of each row's kind beside each column's, or 0 if the "
                 "two cannot share"},
                options->speeds_file)
      .required();
  plan.add_text({"--times", "CSV", "A table with the columns task, kind, time and perhaps arrival"},
                options->times_file)
      .required();
  add_method_option(plan, options->method);
  plan.add_number({"--gpus", "G", "The number of GPUs"}, options->gpus, {1, cosched::most_gpus});
  plan.add_number({"--preemption-cost", "T", "Work added to a task each time that it is resumed"},
                  options->preemption_cost, {0, max_cost});
  options->common.add_to(plan);
  plan.set_examples({R"(printf 'kind,copy,gemm\ncopy,0.5,0.9\ngemm,0.8,0.5\n' > speeds.csv)",
                     R"(printf 'task,kind,time\na,copy,4\nb,gemm,6\nc,copy,3\n' > times.csv)",
                     "earth cosched --speeds speeds.csv --times times.csv --report plan.html"});
  plan.set_action([options] { run_cosched(*options); });
  add_cosched_experiment_command(program);
}

} // namespace earth
