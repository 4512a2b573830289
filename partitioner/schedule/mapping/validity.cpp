#include "schedule/mapping/validity.h"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace earth::mapping {
namespace {

using violation = std::optional<std::string>;
// A unit or the bus, a start and an end.
using use = std::tuple<unit_index, double, double>;

bool has_overlap(std::vector<use> uses) {
  std::ranges::sort(uses);
  return std::ranges::adjacent_find(uses, [](const use &first, const use &second) {
           return get<0>(first) == get<0>(second) && get<1>(second) < get<2>(first);
         }) != uses.end();
}

double end_of(const problem &given, const schedule &result, task_index index) {
  return result.tasks[index].start + duration(given, index, result.tasks[index].unit);
}

violation check_tasks(const problem &given, const schedule &result) {
  if (result.tasks.size() != given.tasks.size())
    return "the number of tasks is wrong";
  std::vector<use> uses;
  double last = 0;
  for (task_index index = 0; index < given.tasks.size(); ++index) {
    const auto [unit, start] = result.tasks[index];
    if (unit >= given.machine.units() || (given.machine.is_gpu(unit) && !given.tasks[index].gpu))
      return "task " + std::to_string(index) + " cannot run on its unit";
    if (!std::isfinite(start) || start < 0)
      return "task " + std::to_string(index) + " has no proper start";
    uses.emplace_back(unit, start, end_of(given, result, index));
    last = std::max(last, end_of(given, result, index) + given.tasks[index].latency);
  }
  if (has_overlap(std::move(uses)))
    return "two tasks overlap on a unit";
  return last == result.makespan ? violation() : "the makespan is not the time of the last result";
}

violation check_dependence(const problem &given, const schedule &result, const dependence &edge,
                           std::optional<double> sent) {
  const unit_index from = result.tasks[edge.from].unit;
  const unit_index to = result.tasks[edge.to].unit;
  const bool has_gpu_end = given.machine.is_gpu(from) || given.machine.is_gpu(to);
  if (sent.has_value() != (from != to && has_gpu_end && edge.on_bus > 0))
    return sent ? "has a transfer that it does not need" : "lacks its transfer";
  double arrival = end_of(given, result, edge.from) + given.tasks[edge.from].latency;
  if (sent && !(*sent >= arrival))
    return "is sent before its data exists";
  if (sent)
    arrival = *sent + edge.on_bus;
  else if (from != to && !has_gpu_end)
    arrival += edge.between_cores;
  return result.tasks[edge.to].start >= arrival ? violation() : "arrives after its task starts";
}

} // namespace

violation find_violation(const problem &given, const schedule &result) {
  if (violation found = check_tasks(given, result))
    return found;
  std::vector<std::optional<double>> sent(given.dependences.size());
  std::vector<use> bus;
  for (const auto &[index, start] : result.transfers) {
    if (index >= sent.size() || sent[index])
      return "a transfer has no dependence of its own";
    sent[index] = start;
    bus.emplace_back(0, start, start + given.dependences[index].on_bus);
  }
  for (std::size_t index = 0; index < sent.size(); ++index)
    if (const violation found =
            check_dependence(given, result, given.dependences[index], sent[index]))
      return "dependence " + std::to_string(index) + " " + *found;
  return has_overlap(std::move(bus)) ? "two transfers overlap on the bus" : violation();
}

} // namespace earth::mapping
