// Turns steps into slices, in linear time. A task's run is a row of steps that all name it. Only
// the run's total of work is binding: a step lasts until the run that ends in it is done. So
// rounding, or the charge for a preemption, moves the boundaries and never loses work.
#include "cosched/workload.h"

#include <algorithm>
#include <cmath>

namespace earth::cosched {
namespace {

// What is left of a run below this share of its work is rounding, and is not worth a slice.
constexpr double negligible_share = 1e-10;

class step_runner {
public:
  step_runner(const workload &load, const std::vector<step> &steps)
      : load_(load), steps_(steps), runs_(load.tasks.size()) {}

  schedule run() && {
    made_.slices.reserve(steps_.size());
    for (std::size_t at = 0; at < steps_.size(); ++at) {
      const auto &[first, second] = steps_[at];
      begin_run(first.task, at);
      if (second) {
        begin_run(second->task, at);
        if (!run_as_planned(first, *second, at)) {
          run_together(first.task, second->task);
          for (const task_index task : {first.task, second->task})
            runs_[task].has_left = !has_work(task);
        }
        finish_run(second->task, at);
      } else if (goes_on(first.task, at)) {
        run_alone(first.task, first.work + runs_[first.task].charge);
      }
      finish_run(first.task, at);
    }
    return std::move(made_);
  }

private:
  struct task_run {
    double left = 0;
    double negligible = 0;
    // Paid alone where the run has such a step, so that no other task is disturbed.
    double charge = 0;
    std::size_t end_step = 0;
    bool has_started = false;
    // It ran out of work before its last step. To bring it back would be a preemption.
    bool has_left = false;
  };

  [[nodiscard]] const portion *portion_of(task_index task, std::size_t at) const {
    if (at == steps_.size())
      return nullptr;
    const auto &[first, second] = steps_[at];
    if (first.task == task)
      return &first;
    return second && second->task == task ? &*second : nullptr;
  }

  [[nodiscard]] bool goes_on(task_index task, std::size_t at) const {
    return at + 1 < runs_[task].end_step;
  }
  [[nodiscard]] bool has_work(task_index task) const {
    return runs_[task].left > runs_[task].negligible;
  }

  void begin_run(task_index task, std::size_t at) {
    task_run &run = runs_[task];
    if (at < run.end_step)
      return;
    const bool resumes =
        run.has_started && made_.slices.back().first != task && made_.slices.back().second != task;
    made_.preemptions += resumes ? 1 : 0;
    run.left = run.charge = resumes ? load_.preemption_cost : 0;
    for (run.end_step = at; const portion *next = portion_of(task, run.end_step); ++run.end_step)
      run.left += next->work;
    run.negligible = run.left * negligible_share;
    run.has_left = false;
  }

  void finish_run(task_index task, std::size_t at) {
    if (!goes_on(task, at))
      run_alone(task, runs_[task].left);
  }

  // A step keeps its own length if that suits both runs but for rounding. Working it out from what
  // is left would multiply the error by a ratio of speeds at every node of a spine.
  bool run_as_planned(const portion &first, const portion &second, std::size_t at) {
    const double first_speed = load_.speed(first.task, second.task);
    const double second_speed = load_.speed(second.task, first.task);
    const double duration = std::min(first.work / first_speed, second.work / second_speed);
    const auto suits = [&](task_index task, double speed) {
      const double after = runs_[task].left - duration * speed;
      return !runs_[task].has_left &&
             (goes_on(task, at) ? -after : std::abs(after)) <= runs_[task].negligible;
    };
    if (!suits(first.task, first_speed) || !suits(second.task, second_speed))
      return false;
    runs_[first.task].left -= duration * first_speed;
    runs_[second.task].left -= duration * second_speed;
    add_slice(first.task, second.task, duration);
    return true;
  }

  void run_together(task_index first, task_index second) {
    if (!has_work(first) || !has_work(second))
      return;
    const double first_needs = runs_[first].left / load_.speed(first, second);
    const double second_needs = runs_[second].left / load_.speed(second, first);
    const double duration = std::min(first_needs, second_needs);
    runs_[first].left -= duration * load_.speed(first, second);
    runs_[second].left -= duration * load_.speed(second, first);
    runs_[first_needs < second_needs ? first : second].left = 0;
    add_slice(first, second, duration);
  }

  void run_alone(task_index task, double work) {
    if (work <= 0 || !has_work(task))
      return;
    const double duration = std::min(work, runs_[task].left);
    runs_[task].left -= duration;
    runs_[task].charge = 0;
    add_slice(task, std::nullopt, duration);
  }

  void add_slice(task_index first, std::optional<task_index> second, double duration) {
    runs_[first].has_started = runs_[second.value_or(first)].has_started = true;
    slice *last = made_.slices.empty() ? nullptr : &made_.slices.back();
    if (last && last->first == first && last->second == second)
      last->duration += duration;
    else
      made_.slices.push_back({first, second, made_.makespan, duration});
    made_.makespan = made_.slices.back().start + made_.slices.back().duration;
  }

  const workload &load_;
  const std::vector<step> &steps_;
  std::vector<task_run> runs_;
  schedule made_;
};

} // namespace

schedule run_steps(const workload &load, const std::vector<step> &steps) {
  return step_runner(load, steps).run();
}

} // namespace earth::cosched
