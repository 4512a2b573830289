#include "testbed/dataflow/planning_options.h"

#include "dataflow/costs_file.h"
#include "graph/input_limits.h"
#include "testbed/commands/shared_options.h"

#include <earth/runtime.h>

namespace earth {
namespace {

using namespace dataflow;

constexpr unit_index max_gpus = 64;

pinned_actor parse_place(const graph &flow, const mapping::platform &machine,
                         const std::string &text) {
  const std::size_t sign = text.rfind('=');
  if (sign == std::string::npos)
    throw input_error("--place", "expected ACTOR=UNIT, found " + excerpt(text));
  const std::string name = text.substr(0, sign), wanted = text.substr(sign + 1);
  const auto found = std::ranges::find(flow.actors, name, &actor::name);
  if (found == flow.actors.end())
    throw input_error("--place", "the graph has no actor " + excerpt(name));
  for (unit_index unit = 0; unit < machine.units(); ++unit)
    if (unit_name(machine, unit) == wanted)
      return {static_cast<actor_index>(found - flow.actors.begin()), unit};
  throw input_error("--place",
                    fmt::format("with --cpus {} and --gpus {} there is no unit {}; units are "
                                "named as cpu0 and gpu0",
                                machine.cpus, machine.gpus, excerpt(wanted)));
}

void check_scheduler(const std::string &name) {
  std::vector<std::string_view> names;
  for (const auto &[known, summary] : deployment_schedulers())
    names.push_back(known);
  if (std::ranges::count(names, name) == 0)
    throw input_error("--scheduler", fmt::format("expected one of {}, found {}",
                                                 fmt::join(names, ", "), excerpt(name)));
}

} // namespace

void add_costs_option(command subcommand, std::string &file) {
  subcommand.add_text(
      {"--costs", "FILE", "From `earth dataflow profile`; otherwise the graph's own times count"},
      file);
}

void add_headers_option(command subcommand, std::vector<std::string> &headers) {
  subcommand.add_repeated({"--include", "HEADER", "One that defines actors of yours"}, headers);
}

void add_degrees_option(command subcommand, std::vector<std::uint64_t> &degrees,
                        const std::string &by_default) {
  subcommand.add_numbers({"--degree,--degrees", "B,...",
                          "Iterations of the graph in a block; by default " + by_default},
                         degrees, degree_range);
}

void add_planning_options(command subcommand, planning_options &options,
                          const std::string &default_degrees,
                          const std::string &default_schedulers) {
  mapping::platform &machine = options.request.machine;
  machine.cpus = earth_core_count();
  add_flow_argument(subcommand, options.input);
  add_costs_option(subcommand, options.costs_file);
  add_degrees_option(subcommand, options.degrees, default_degrees);
  subcommand.add_number({"--cpus", "P", "Cores; by default this machine's"}, machine.cpus,
                        {1, max_eus});
  subcommand.add_number({"--gpus", "G", "GPUs"}, machine.gpus, {0, max_gpus});
  std::string help = "By default " + default_schedulers;
  for (const auto &[name, summary] : deployment_schedulers())
    help += fmt::format("\n{}: {}", name, summary);
  subcommand.add_texts({"--scheduler,--schedulers", "S,...", help}, options.schedulers);
  subcommand.add_texts({"--place", "ACTOR=UNIT,...", "Overrules the scheduler, as in filter=gpu0"},
                       options.places);
  subcommand.add_number({"--time-limit", "SECONDS", "For each run of milp"},
                        options.request.effort.time_limit_seconds, {0, 1e6});
  add_json_option(subcommand, options.json);
}

planning_input read_planning_input(const planning_options &options) {
  std::ranges::for_each(options.schedulers, check_scheduler);
  planning_input input{check_application(read_flow(options.input)), {}, options.request};
  const graph &flow = input.application.flow;
  if (!options.costs_file.empty())
    input.costs = parse_costs_file(flow, read_input(options.costs_file));
  for (const std::string &place : options.places)
    input.request.pins.push_back(parse_place(flow, input.request.machine, place));
  return input;
}

std::vector<std::uint64_t> usual_degrees(const application &given) {
  std::vector<std::uint64_t> degrees;
  for (std::uint64_t tokens = 256; tokens <= 65536; tokens *= 2)
    if (const std::uint64_t degree = degree_for_blocks_of(given, tokens);
        degrees.empty() || degree != degrees.back())
      degrees.push_back(degree);
  return degrees;
}

std::vector<std::uint64_t> degrees_to_try(const planning_input &input) {
  std::vector<std::uint64_t> degrees;
  degrees.reserve(input.costs.degrees.size());
  for (const block_costs &measured : input.costs.degrees)
    degrees.push_back(measured.degree);
  return degrees.empty() ? usual_degrees(input.application) : degrees;
}

std::size_t choose_fastest(const std::vector<deployment> &plans) {
  double highest = 0;
  for (const deployment &plan : plans)
    highest = std::max(highest, plan.throughput());
  const auto is_fast = [&](const deployment &plan) { return plan.throughput() >= 0.98 * highest; };
  return std::ranges::find_if(plans, is_fast) - plans.begin();
}

json_report describe_plan(const planning_input &input, const deployment &plan) {
  const graph &flow = input.application.flow;
  json_report units = json_report::object();
  for (const task_index task : plan.order)
    for (const actor_index index : plan.vectorized.tasks[task].actors)
      units[unit_name(plan.work.machine, plan.units[task])].push_back(flow.actors[index].name);
  return {{"degree", plan.vectorized.degree}, {"scheduler", plan.scheduler},
          {"period", plan.predicted.period},  {"latency", plan.predicted.latency},
          {"throughput", plan.throughput()},  {"units", units}};
}

std::vector<std::string> notes_on(const planning_input &input, std::span<const deployment> plans) {
  std::vector<std::string> notes;
  bool knows_gpu = false, uses_gpu = false;
  for (const deployment &plan : plans) {
    for (const std::string &note : plan.vectorized.notes)
      if (std::ranges::count(notes, note) == 0)
        notes.push_back(note);
    uses_gpu |= plan.work.machine.is_gpu(std::ranges::max(plan.units));
    knows_gpu |= std::ranges::any_of(
        plan.work.tasks, [](const mapping::task &task) { return task.gpu.has_value(); });
  }
  const auto is_timed = [](const actor &each) { return !each.cpu_time.empty(); };
  if (input.costs.degrees.empty() && std::ranges::none_of(input.application.flow.actors, is_timed))
    notes.emplace_back(
        "with no --costs, every firing counts as 1; `earth dataflow profile` measures them");
  if (input.request.machine.gpus > 0 && !knows_gpu && !uses_gpu)
    notes.emplace_back("no actor has a time on a GPU, so only single-gpu and --place use one");
  if (input.request.machine.gpus > 0 && input.costs.device == "host")
    notes.emplace_back(
        "the GPU's times are those of the host device, and say nothing of a real one");
  return notes;
}

std::string format_notes(const std::vector<std::string> &notes) {
  std::string text;
  for (const std::string &note : notes)
    text += "note: " + note + "\n";
  return text;
}

} // namespace earth
