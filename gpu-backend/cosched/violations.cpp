// Checks a schedule against the model alone, by replaying its slices.
#include "cosched/methods.h"

#include "cosched/sort_by.h"

#include <algorithm>
#include <cmath>

namespace earth::cosched {
namespace {

using violation = std::optional<std::string>;

constexpr double work_tolerance = 1e-8;
constexpr double clock_tolerance = 1e-12;

double end_of(const slice &part) { return part.start + part.duration; }

bool is_before(double early, double late) { return early < late - late * clock_tolerance; }

violation check_slice(const problem &given, const slice &part, const slice *previous) {
  const task_index other = part.second.value_or(part.first);
  if (std::max(part.first, other) >= given.tasks.size() || part.gpu >= given.gpus)
    return "names a task or a GPU that there is not";
  if (!std::isfinite(end_of(part)) || part.duration < 0)
    return "has a time that is negative or not finite";
  if (part.second == part.first)
    return "runs a task beside itself";
  if (part.second && !given.speeds.can_share(given.tasks[part.first].kind, given.tasks[other].kind))
    return "pairs tasks that cannot share";
  if (part.start < std::max(given.tasks[part.first].arrival, given.tasks[other].arrival))
    return "starts a task before it arrives";
  if (previous && previous->gpu > part.gpu)
    return "is out of order";
  if (previous && previous->gpu == part.gpu && is_before(part.start, end_of(*previous)))
    return "starts before the one before it ends";
  return std::nullopt;
}

// `own` has the places of the task's slices in the schedule.
violation check_task(const problem &given, const schedule &made, task_index index,
                     std::vector<std::size_t> &own, std::uint64_t &preemptions) {
  if (own.empty())
    return "never runs";
  sort_by(own, [&](std::size_t at) { return made.slices[at].start; });
  const task &checked = given.tasks[index];
  double needed = checked.time;
  double done = 0;
  std::optional<std::size_t> previous;
  for (const std::size_t at : own) {
    const slice &part = made.slices[at];
    const auto partner = part.first == index ? part.second : part.first;
    done +=
        part.duration * (partner ? given.speeds.of(checked.kind, given.tasks[*partner].kind) : 1);
    if (previous) {
      const slice &before = made.slices[*previous];
      if (is_before(part.start, end_of(before)))
        return "runs on two GPUs at once";
      if (at != *previous + 1 || before.gpu != part.gpu || is_before(end_of(before), part.start)) {
        ++preemptions;
        needed += given.preemption_cost;
      }
    }
    previous = at;
  }
  if (std::abs(done - needed) > needed * work_tolerance)
    return done < needed ? "gets less than its work" : "runs on past its work";
  return std::nullopt;
}

} // namespace

std::optional<std::string> find_violation(const problem &given, const schedule &made) {
  std::vector<std::vector<std::size_t>> slices_of(given.tasks.size());
  double last_end = 0;
  for (std::size_t at = 0; at < made.slices.size(); ++at) {
    const slice &part = made.slices[at];
    if (const auto found = check_slice(given, part, at > 0 ? &made.slices[at - 1] : nullptr))
      return "slice " + std::to_string(at) + " " + *found;
    slices_of[part.first].push_back(at);
    if (part.second)
      slices_of[*part.second].push_back(at);
    last_end = std::max(last_end, end_of(part));
  }
  std::uint64_t preemptions = 0;
  for (task_index index = 0; index < given.tasks.size(); ++index)
    if (const auto found = check_task(given, made, index, slices_of[index], preemptions))
      return "task " + std::to_string(index) + " " + *found;
  if (preemptions != made.preemptions)
    return "there are " + std::to_string(preemptions) + " preemptions, not " +
           std::to_string(made.preemptions);
  if (!(std::abs(made.makespan - last_end) <= last_end * clock_tolerance))
    return "the makespan is not the end of the last slice";
  return std::nullopt;
}

} // namespace earth::cosched
