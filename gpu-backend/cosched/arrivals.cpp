// Arrivals are planned in batches, after Shmoys, Wein and Williamson, "Scheduling Parallel Machines
// On-Line": when a GPU is idle and tasks wait, all that wait are planned, behind what each GPU
// already has. Under a heavy load batches grow, and so pair well. Under a light one they would be
// single tasks, so a task that waits with no other may join a GPU's last task, if that runs alone.
// Each task is planned once, where planning afresh at every arrival would take quadratic time.
#include "cosched/arrivals.h"

#include "cosched/methods.h"
#include "cosched/sort_by.h"

#include <limits>

namespace earth::cosched {
namespace {

class online_planner {
public:
  explicit online_planner(const problem &given)
      : given_(given), order_(in_order_of_arrival(given)), free_at_(given.gpus),
        last_slice_(given.gpus) {
    all_.slices.reserve(order_.size());
  }

  schedule run(batch_planner plan, joining rule) && {
    while (next_ < order_.size())
      if (rule == joining::never || !join_running_task())
        plan_batch(plan);
    if (given_.gpus > 1)
      sort_by(all_.slices, [](const slice &part) { return part.gpu; });
    all_.makespan = std::ranges::max(free_at_);
    return std::move(all_);
  }

private:
  struct meeting {
    double start = 0;
    double together = 0;
    // The task that outlasts the other, and its work from then on.
    portion rest;
    std::uint32_t gpu = 0;

    [[nodiscard]] double end() const { return start + together + rest.work; }
  };

  [[nodiscard]] double arrival(std::size_t place) const {
    return place < order_.size() ? given_.tasks[order_[place]].arrival
                                 : std::numeric_limits<double>::infinity();
  }

  void append(const slice &part) {
    last_slice_[part.gpu] = all_.slices.size();
    free_at_[part.gpu] = part.start + part.duration;
    all_.slices.push_back(part);
  }

  void plan_batch(batch_planner plan) {
    const auto idle = std::ranges::min_element(free_at_);
    const auto idle_gpu = static_cast<std::uint32_t>(idle - free_at_.begin());
    const double now = std::max(*idle, arrival(next_));
    for (double &time : free_at_)
      time = std::max(time, now);
    std::vector<task_index> members;
    workload batch{given_.speeds, {}, given_.preemption_cost};
    for (; arrival(next_) <= now; ++next_)
      if (const task_index index = order_[next_]; given_.tasks[index].time > 0) {
        members.push_back(index);
        batch.tasks.push_back(given_.tasks[index]);
      } else {
        append({index, std::nullopt, now, 0, idle_gpu});
      }
    if (members.empty())
      return;
    const schedule made = plan(batch, free_at_);
    for (slice part : made.slices) {
      part.first = members[part.first];
      if (part.second)
        part.second = members[*part.second];
      append(part);
    }
    all_.preemptions += made.preemptions;
  }

  // Of the next task with a GPU's last one, if both then end sooner than by waiting for `idle_at`.
  [[nodiscard]] std::optional<meeting> find_meeting(const slice &last, double idle_at) const {
    const task &newcomer = given_.tasks[order_[next_]];
    const kind_index running = given_.tasks[last.first].kind;
    const double start = std::max(newcomer.arrival, last.start);
    const double left = last.duration - (start - last.start);
    if (last.second || start >= idle_at || left <= 0 || arrival(next_ + 1) <= start ||
        !given_.speeds.can_share(running, newcomer.kind))
      return std::nullopt;
    const double old_speed = given_.speeds.of(running, newcomer.kind);
    const double new_speed = given_.speeds.of(newcomer.kind, running);
    const double together = std::min(left / old_speed, newcomer.time / new_speed);
    const meeting found{start, together,
                        together < left / old_speed
                            ? portion{last.first, left - together * old_speed}
                            : portion{order_[next_], newcomer.time - together * new_speed},
                        last.gpu};
    if (together == 0 || found.end() >= std::max(start + left, idle_at + newcomer.time))
      return std::nullopt;
    return found;
  }

  bool join_running_task() {
    const double idle_at = std::ranges::min(free_at_);
    if (idle_at <= arrival(next_))
      return false;
    std::optional<meeting> best;
    for (const std::size_t last : last_slice_)
      if (const auto found = find_meeting(all_.slices[last], idle_at))
        if (!best || std::pair(found->start, found->end()) < std::pair(best->start, best->end()))
          best = found;
    if (!best)
      return false;
    slice &last = all_.slices[last_slice_[best->gpu]];
    const slice joint{last.first, order_[next_++], best->start, best->together, best->gpu};
    const double joint_end = joint.start + joint.duration;
    if (joint.start > last.start) {
      last.duration = joint.start - last.start;
      append(joint);
    } else {
      last = joint;
      free_at_[joint.gpu] = joint_end;
    }
    if (best->rest.work > 0)
      append({best->rest.task, std::nullopt, joint_end, best->rest.work, joint.gpu});
    return true;
  }

  const problem &given_;
  std::vector<task_index> order_;
  // The first in `order_` that is not planned.
  std::size_t next_ = 0;
  std::vector<double> free_at_;
  // Read only while every GPU is busy, and so has one.
  std::vector<std::size_t> last_slice_;
  schedule all_;
};

} // namespace

schedule plan_arrivals(const problem &given, batch_planner plan, joining rule) {
  check_limits(given);
  return online_planner(given).run(plan, rule);
}

} // namespace earth::cosched
