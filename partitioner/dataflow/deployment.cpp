#include "dataflow/deployment.h"

#include "dataflow/balancing.h"
#include "graph/input_error.h"

#include <algorithm>
#include <fmt/format.h>
#include <map>

namespace earth::dataflow {
namespace {

workload workload_of(const graph &flow, const task_graph &vectorized, const block_costs &costs,
                     mapping::platform machine) {
  workload work{machine};
  for (const vectorized_task &task : vectorized.tasks) {
    mapping::task &timed = work.tasks.emplace_back();
    for (const actor_index index : task.actors)
      timed.cpu += costs.actors[index].cpu;
    if (task.is_data_parallel)
      timed.gpu = costs.actors[task.actors.front()].gpu;
  }
  std::map<std::pair<actor_index, std::uint32_t>, std::uint32_t> ports;
  for (const task_edge &link : vectorized.edges) {
    const edge &carrier = flow.edges[link.carrier];
    const auto port = ports.try_emplace({carrier.from, carrier.from_port}, ports.size()).first;
    work.edges.push_back({link.from, link.to, link.lag, port->second, costs.edges[link.carrier]});
  }
  work.ports = ports.size();
  return work;
}

class deployer {
public:
  deployer(const graph &flow, const deployment_request &request, deployment &result)
      : flow_(flow), request_(request), result_(result), work_(result.work),
        is_fixed_(work_.tasks.size()), fixed_units_(work_.tasks.size()) {
    result_.order.resize(work_.tasks.size());
    std::iota(result_.order.begin(), result_.order.end(), 0);
    for (const pinned_actor pin : request.pins)
      fix(pin);
  }

  void run() {
    if (result_.scheduler == "balanced")
      return choose_balanced();
    if (result_.scheduler == "single-cpu")
      return adopt(assignment(work_.tasks.size()));
    if (result_.scheduler == "single-gpu")
      return adopt(all_on_gpu());
    const mapping::schedule found = schedule_by(*mapping::find_scheduler(result_.scheduler));
    std::ranges::sort(result_.order, {},
                      [&](task_index task) { return std::pair(found.tasks[task].start, task); });
    adopt(units_of(found));
  }

private:
  void fix(pinned_actor pin) {
    const task_index task = result_.vectorized.task_of_actor[pin.which];
    const actor &pinned = flow_.actors[pin.which];
    const auto refuse = [&](std::string_view cause) {
      throw input_error("--place", "actor " + excerpt(pinned.name), cause);
    };
    if (is_fixed_[task] && fixed_units_[task] != pin.unit)
      refuse("it, or another actor of its feedback loop, already has another place");
    const vectorized_task &whole = result_.vectorized.tasks[task];
    if (const shipped_actor *shipped = find_shipped(pinned); work_.machine.is_gpu(pin.unit)) {
      if (shipped != nullptr && !shipped->has_kernel)
        refuse(fmt::format("{} has no CUDA body", shipped->name));
      if (!whole.is_data_parallel)
        refuse(whole.actors.size() > 1
                   ? "at this degree it is in a feedback loop, which needs a core"
               : pinned.is_stateful ? "it has state, so it cannot run on a GPU"
                                    : "it is cyclo-static, so it cannot run on a GPU");
    }
    is_fixed_[task] = true;
    fixed_units_[task] = pin.unit;
  }

  [[nodiscard]] assignment with_pins(assignment units) const {
    for (task_index task = 0; task < units.size(); ++task)
      if (is_fixed_[task])
        units[task] = fixed_units_[task];
    return units;
  }

  void adopt(const assignment &units) {
    result_.units = with_pins(units);
    result_.predicted = predict(work_, result_.units, result_.order);
  }

  [[nodiscard]] assignment all_on_gpu() const {
    if (work_.machine.gpus == 0)
      throw input_error("single-gpu", "it needs --gpus 1 or more");
    assignment units(work_.tasks.size());
    for (task_index task = 0; task < units.size(); ++task) {
      const vectorized_task &whole = result_.vectorized.tasks[task];
      const shipped_actor *shipped = find_shipped(flow_.actors[whole.actors.front()]);
      if (work_.tasks[task].gpu ||
          (whole.is_data_parallel && shipped != nullptr && shipped->has_kernel))
        units[task] = work_.machine.cpus;
    }
    return units;
  }

  [[nodiscard]] mapping::schedule schedule_by(const mapping::scheduler &method) const {
    return method.run(one_block_of(work_), request_.effort);
  }

  static assignment units_of(const mapping::schedule &found) {
    assignment units;
    units.reserve(found.tasks.size());
    for (const mapping::placement &place : found.tasks)
      units.push_back(place.unit);
    return units;
  }

  // Loads say nothing of feedback that spans blocks, so the simulation has the last word. The
  // earlier of two that are about as good wins, as it has fewer transfers.
  void choose_balanced() {
    std::vector<assignment> starts = {cut_evenly(work_),
                                      units_of(schedule_by(mapping::schedulers().front()))};
    if (work_.machine.gpus > 0 && std::ranges::any_of(work_.tasks, [](const mapping::task &task) {
          return task.gpu.has_value();
        }))
      starts.push_back(all_on_gpu());
    adopt(assignment(work_.tasks.size()));
    for (const assignment &given : starts) {
      const assignment start = with_pins(given);
      for (const assignment &units : {balance(work_, start, is_fixed_), start})
        if (predict(work_, units, result_.order).period < 0.99 * result_.predicted.period)
          adopt(units);
    }
  }

  const graph &flow_;
  const deployment_request &request_;
  deployment &result_;
  const workload &work_;
  std::vector<bool> is_fixed_;
  assignment fixed_units_;
};

} // namespace

std::vector<std::pair<std::string_view, std::string_view>> deployment_schedulers() {
  std::vector<std::pair<std::string_view, std::string_view>> all = {
      {"balanced", "the highest throughput, with blocks overlapping"},
      {"single-cpu", "everything on one core"},
      {"single-gpu", "all that can on one GPU, and the rest on one core"}};
  for (const mapping::scheduler &method : mapping::schedulers())
    all.emplace_back(method.name, method.summary);
  return all;
}

deployment deploy(const application &given, const measured_costs &known, std::uint64_t degree,
                  std::string_view scheduler, const deployment_request &request) {
  task_graph vectorized = vectorize(given, degree);
  workload work =
      workload_of(given.flow, vectorized, costs_at(given, known, degree), request.machine);
  deployment result{std::string(scheduler), std::move(vectorized), std::move(work)};
  deployer(given.flow, request, result).run();
  return result;
}

mapping::problem one_block_of(const workload &work) {
  std::map<std::pair<task_index, task_index>, edge_cost> joined;
  for (const workload_edge &link : work.edges)
    if (link.lag == 0) {
      edge_cost &sum = joined[{link.from, link.to}];
      sum.between_cores += link.cost.between_cores;
      sum.on_bus += link.cost.on_bus;
    }
  mapping::problem block{work.tasks, {}, work.machine};
  for (const auto &[ends, cost] : joined)
    block.dependences.push_back({ends.first, ends.second, cost.between_cores, cost.on_bus});
  return block;
}

} // namespace earth::dataflow
