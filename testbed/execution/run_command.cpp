#include "graph/evaluation.h"
#include "graph/files.h"
#include "testbed/commands/machine_report.h"
#include "testbed/commands/shared_options.h"
#include "testbed/execution/busy_work.h"
#include "testbed/execution/calibration.h"
#include "testbed/execution/commands.h"
#include "testbed/execution/measurement.h"
#include "testbed/partitioning/graph_argument.h"

#include <earth/runtime.h>

namespace earth {
namespace {

constexpr double longest_run_ns = 60e9;

struct run_options {
  graph_argument input;
  std::optional<machine> target;
  const algorithm *method = &default_algorithm();
  double cycle_ns = 0; // The processor's, unless given.
  unsigned repeats = 0;
  bool empty_bodies = false;
  bool json = false;
};

struct outcome {
  machine target;
  std::string_view method;
  unsigned eus = 0;
  double cycle_ns = 0;
  std::size_t nodes = 0;
  std::size_t threads = 0;
  double predicted = 0; // Cycles.
  timings times;

  [[nodiscard]] double in_cycles(double nanoseconds) const { return nanoseconds / cycle_ns; }
  [[nodiscard]] std::optional<double> ratio() const {
    return predicted > 0 ? std::optional(in_cycles(times.median) / predicted) : std::nullopt;
  }
  [[nodiscard]] double ns_per_thread() const {
    return threads > 0 ? times.median / static_cast<double>(threads) : 0;
  }
};

void warn_of_missing_eus(const outcome &result) {
  if (result.target.eus > result.eus)
    fmt::print(stderr,
               "earth: note: the machine has {} EUs, but cores and EARTH_EUS allow only {}; "
               "its partition is run and predicted on {}\n",
               result.target.eus, result.eus, result.eus);
  if (result.eus > earth_core_count())
    fmt::print(stderr, "earth: note: EARTH_EUS gives {} EUs, but they must share {} core(s)\n",
               result.eus, earth_core_count());
}

// The clock starts when the EUs are awake, so the prediction has no launch either.
double predict(const ddg &graph, const partition &parts, machine target, unsigned eus) {
  target.eus = eus;
  target.launch_cost = 0;
  return evaluate(graph, parts, target).run.t_end;
}

outcome execute(const run_options &options) {
  ddg graph = read_graph_for(*options.method, options.input);
  earth_trace_pause(1); // Only the checked run is traced.
  outcome result;
  result.method = options.method->name;
  result.eus = options.target ? earth_limit_eus(options.target->eus) : earth_eu_count();
  result.cycle_ns = options.cycle_ns > 0 ? options.cycle_ns : processor_cycle_ns();
  result.target =
      options.target ? keep_to_one_node(*options.target) : measure_awake_machine(result.cycle_ns);
  const partition parts = options.method->run(graph, result.target);
  if (options.empty_bodies)
    graph = without_costs(graph);
  result.nodes = graph.size();
  result.threads = parts.threads.size();
  result.predicted = predict(graph, parts, result.target, result.eus);
  if (const double time = result.predicted * result.cycle_ns; time > longest_run_ns)
    throw input_error(input_name(options.input.file),
                      fmt::format("a run would take {:.3g} s, and the limit is {} s; "
                                  "scale it down with --cycle-ns",
                                  time / 1e9, longest_run_ns / 1e9));
  warn_of_missing_eus(result);
  result.times = measure_graph(graph, parts, result.cycle_ns, options.repeats);
  return result;
}

std::string format_as_json(const outcome &result) {
  return format_json_report({{"algorithm", result.method},
                             {"machine", as_machine_file(result.target)},
                             {"eus", result.eus},
                             {"nodes", result.nodes},
                             {"thread_count", result.threads},
                             {"unit", "cycles"},
                             {"cycle_ns", result.cycle_ns},
                             {"predicted", result.predicted},
                             {"measured", result.in_cycles(result.times.median)},
                             {"fastest", result.in_cycles(result.times.least)},
                             {"slowest", result.in_cycles(result.times.most)},
                             {"ratio", result.ratio() ? json_report(*result.ratio()) : nullptr},
                             {"repeats", result.times.runs},
                             {"interrupted", result.times.interrupted_runs},
                             {"ns_per_thread", result.ns_per_thread()}});
}

std::string format_for_people(const outcome &result) {
  std::string text;
  const auto line = [&](std::string_view label, const std::string &value) {
    text += fmt::format("{:<11} {}\n", label, value);
  };
  const auto time = [&](double nanoseconds) {
    return fmt::format("{:.0f} cycles ({:.2f} µs)", result.in_cycles(nanoseconds),
                       nanoseconds / 1000);
  };
  line("machine", fmt::format("{} (switch cost {}, move cost {})", printable(result.target.name),
                              result.target.switch_cost, result.target.move_cost));
  line("EUs", std::to_string(result.eus));
  line("cycle", fmt::format("{} ns", result.cycle_ns));
  line("algorithm", std::string(result.method));
  line("nodes", std::to_string(result.nodes));
  line("threads", std::to_string(result.threads));
  line("predicted", time(result.predicted * result.cycle_ns));
  line("measured", time(result.times.median));
  line("spread", fmt::format("{:.2f} to {:.2f} µs in {} run(s)", result.times.least / 1000,
                             result.times.most / 1000, result.times.runs));
  if (result.times.interrupted_runs > 0)
    line("interrupted",
         fmt::format("{} of those, by other programs", result.times.interrupted_runs));
  if (const auto ratio = result.ratio())
    line("difference", fmt::format("{:+.1f}%", 100 * (*ratio - 1)));
  line("per thread", fmt::format("{:.1f} ns", result.ns_per_thread()));
  return text;
}

} // namespace

void add_run_command(command program) {
  const auto options = std::make_shared<run_options>();
  command run = program.add_subcommand(
      "run", "Partition a graph, by default for this machine, and time it on the runtime");
  add_graph_argument(run, options->input).required();
  add_machine_options(run, options->target);
  add_algorithm_option(run, options->method);
  run.add_number({"--cycle-ns", "NS", "Nanoseconds in a cycle of the graph"}, options->cycle_ns,
                 {1e-9, 1e9})
      .shows_default("the processor's");
  run.add_number({"--repeats", "N", "Timed runs, of which the median is reported"},
                 options->repeats, {1, 100'000})
      .shows_default("3 to 101");
  run.add_flag("--empty", "Keep the threads but drop their work and waits", options->empty_bodies);
  add_json_option(run, options->json);
  run.set_examples({"earth gen --nodes 20 | earth run - --cycle-ns 3000 --repeats 3",
                    "earth gen --nodes 1000 | earth run - --algorithm node-per-thread --empty"});
  run.set_action([options] {
    const outcome result = execute(*options);
    write_output("-", options->json ? format_as_json(result) : format_for_people(result));
  });
}

} // namespace earth
