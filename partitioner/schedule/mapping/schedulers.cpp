#include "schedule/mapping/schedulers.h"

#include "schedule/mapping/best.h"
#include "schedule/mapping/fcfs.h"
#include "schedule/mapping/list_scheduling.h"
#include "schedule/mapping/milp.h"

namespace earth::mapping {
namespace {

// Without the units that no schedule could fill.
problem trim_machine(problem given) {
  const auto for_gpus =
      std::ranges::count_if(given.tasks, [](const task &work) { return work.gpu.has_value(); });
  const auto for_cores = std::max<std::size_t>(given.tasks.size(), 1);
  given.machine = {std::min(given.machine.cpus, static_cast<unit_index>(for_cores)),
                   std::min(given.machine.gpus, static_cast<unit_index>(for_gpus))};
  return given;
}

// What all schedulers share. `method` takes the graph and its bounds.
template <class Method> schedule run_trimmed(const problem &given, Method method) {
  const task_graph graph(trim_machine(given));
  const bounds least(graph);
  schedule result = method(graph, least);
  for (placement &place : result.tasks)
    if (graph.machine().is_gpu(place.unit))
      place.unit += given.machine.cpus - graph.machine().cpus;
  std::ranges::sort(result.transfers, {}, [](const bus_transfer &transfer) {
    return std::pair(transfer.start, transfer.dependence);
  });
  result.proven_bound =
      least.is_reached_by(result.makespan)
          ? result.makespan
          : std::clamp(result.proven_bound.value_or(0), least.makespan, result.makespan);
  return result;
}

schedule run_best(const problem &given, const effort &) {
  return run_trimmed(given, schedule_best);
}

template <schedule (*Method)(const task_graph &)>
schedule run_one_pass(const problem &given, const effort &) {
  return run_trimmed(given, [](const task_graph &graph, const bounds &) { return Method(graph); });
}

schedule run_milp(const problem &given, const effort &allowed) {
  using clock = std::chrono::steady_clock;
  // Longer would overflow the clock.
  const std::chrono::duration<double> limit(std::min(allowed.time_limit_seconds, 1e9));
  const auto deadline = clock::now() + std::chrono::duration_cast<clock::duration>(limit);
  check_program_size(given);
  const auto first = allowed.start_from ? allowed.start_from->run : run_best;
  return run_trimmed(given, [&](const task_graph &graph, const bounds &least) {
    return schedule_milp(graph, least, first(graph.source(), {.time_limit_seconds = 0}), deadline);
  });
}

constexpr scheduler all[] = {
    {"best", "list schedules both ways, then annealing; never worse than heft or fcfs", run_best},
    {"heft", "by upward rank, each task where it ends first", run_one_pass<schedule_heft>},
    {"fcfs", "an idle unit takes the shortest ready task", run_one_pass<schedule_fcfs>},
    {"milp", "a mixed-integer program, for small graphs; optimal if time allows", run_milp}};

} // namespace

std::span<const scheduler> schedulers() { return all; }

const scheduler *find_scheduler(std::string_view name) {
  const auto *const found = std::ranges::find(all, name, &scheduler::name);
  return found == std::end(all) ? nullptr : found;
}

} // namespace earth::mapping
