// A schedule that grows by one task at a time, each after its predecessors. Tasks and transfers
// take the first idle time that is long enough.
#pragma once

#include "schedule/mapping/task_graph.h"
#include "schedule/mapping/timelines.h"

namespace earth::mapping {

// What the task in hand would cost on a unit.
struct offer {
  unit_index unit = 0;
  timelines::slot slot;
  double duration = 0;
  // Sums over its inputs.
  double bus_time = 0;
  double delays = 0;

  [[nodiscard]] double end() const { return slot.start + duration; }
};

class schedule_builder {
public:
  explicit schedule_builder(const task_graph &graph);

  void take_up(task_index next);
  // A few units, among which is one where the task in hand ends first. Valid until the next call.
  [[nodiscard]] std::span<const unit_index> promising_units();
  [[nodiscard]] offer offer_on(unit_index unit, double not_before = 0) const;
  // Takes an offer for the task in hand.
  void accept(const offer &chosen);

  [[nodiscard]] unit_index unit_of(task_index placed) const { return result_.tasks[placed].unit; }
  // When its result exists.
  [[nodiscard]] double done(task_index placed) const { return done_[placed]; }
  [[nodiscard]] schedule finish() { return std::move(result_); }

private:
  struct arrival {
    double time = 0;
    double bus_time = 0;
    double delays = 0;
  };

  // Of the inputs, at a unit that need not exist. Calls `send` for each transfer on the bus.
  template <class Send> arrival gather(unit_index unit, bool is_gpu, Send send) const;
  void suggest_cores();
  void suggest_gpus();

  const task_graph &graph_;
  timelines cores_;
  timelines gpus_;
  timelines bus_{1};
  schedule result_;
  std::vector<double> done_;
  task_index in_hand_ = 0;
  // Of the task in hand, the earliest first.
  std::vector<arc> inputs_;
  std::vector<unit_index> promising_;
};

} // namespace earth::mapping
