// A schedule without its times, which is what the annealing changes.
#pragma once

#include "schedule/mapping/task_graph.h"

namespace earth::mapping {

struct plan {
  // Topological. Each unit runs its tasks in this order.
  std::vector<task_index> order;
  std::vector<unit_index> units;
  // By dependence: its transfer books the bus at the producer's turn, not at the consumer's.
  std::vector<std::uint8_t> is_eager;
};

// Keeps each task's unit, and its place on that unit.
plan plan_of(const task_graph &graph, const schedule &timed);

// Gives each task of a plan its earliest time.
class plan_timer {
public:
  // `tails` are lower bounds on the time after each task's end.
  plan_timer(const task_graph &graph, std::span<const double> tails);

  // The makespan, or `never` once it is sure to pass `limit`. From the place `loose_from` of the
  // order on, a task that is on a core first moves to the core where it starts soonest.
  double run(plan &subject, double limit, std::size_t loose_from = SIZE_MAX);

  // These describe the last run, which must have come to its end.
  [[nodiscard]] schedule result(const plan &subject) const;
  [[nodiscard]] std::span<const double> unit_ends() const { return free_; }

  // Tasks, dependences and units visited, in all runs.
  [[nodiscard]] std::uint64_t steps() const { return steps_; }

private:
  struct booking {
    double start = 0;
    double end = 0;
    std::uint32_t dependence = 0;
  };

  [[nodiscard]] unit_index earliest_core(const plan &subject, task_index index);
  [[nodiscard]] double gather(const plan &subject, task_index index);
  void send_eagerly(const plan &subject, task_index index);
  // Returns the end of the transfer.
  double book(const arc &edge, double ready);

  const task_graph &graph_;
  std::span<const double> tails_;
  std::vector<double> starts_;
  std::vector<double> done_;
  std::vector<double> free_;
  // By dependence, for eager transfers; negative for those that are still to be booked.
  std::vector<double> arrivals_;
  std::vector<booking> bus_;
  std::vector<const arc *> waiting_;
  double makespan_ = 0;
  std::uint64_t steps_ = 0;
};

} // namespace earth::mapping
