// The FCFS scheduler of DIF-GPU (Lin, "A Design Framework for Mapping Dataflow Graphs onto
// Heterogeneous Multiprocessor Platforms", section 3.4): whenever a unit is idle, it gets the ready
// task that is shortest on it. A task is ready once its predecessors' results exist, and it holds
// its unit while they travel.
//
// The paper leaves open which idle unit chooses first. Here it is the kind with the shorter task,
// and of that kind a unit that holds the dearest input. O((tasks + dependences) log tasks).
#include "schedule/mapping/fcfs.h"

#include "schedule/mapping/schedule_builder.h"

#include <queue>
#include <set>

namespace earth::mapping {
namespace {

using timed = std::pair<double, std::uint32_t>;
using time_queue = std::priority_queue<timed, std::vector<timed>, std::greater<>>;

class dispatcher {
public:
  explicit dispatcher(const task_graph &graph)
      : graph_(graph), builder_(graph), missing_(graph.size()) {
    for (unit_index unit = 0; unit < graph.machine().units(); ++unit)
      kind_of(unit).idle.insert(unit);
    for (task_index index = 0; index < graph.size(); ++index) {
      missing_[index] = graph.inputs(index).size();
      if (missing_[index] == 0)
        make_ready(index);
    }
  }

  schedule run() {
    for (task_index placed = 0; placed < graph_.size(); ++placed) {
      catch_up();
      while (!cores_.can_start() && !gpus_.can_start()) {
        now_ = std::min(first_time(freed_), first_time(results_));
        catch_up();
      }
      const bool on_gpu =
          !cores_.can_start() ||
          (gpus_.can_start() && gpus_.ready.begin()->first < cores_.ready.begin()->first);
      start_shortest(on_gpu ? gpus_ : cores_);
    }
    return builder_.finish();
  }

private:
  struct kind {
    std::set<unit_index> idle;
    // By their time on this kind.
    std::set<timed> ready;

    [[nodiscard]] bool can_start() const { return !idle.empty() && !ready.empty(); }
  };

  static double first_time(const time_queue &events) {
    return events.empty() ? never : events.top().first;
  }

  kind &kind_of(unit_index unit) { return graph_.machine().is_gpu(unit) ? gpus_ : cores_; }

  [[nodiscard]] timed gpu_entry(task_index index) const {
    return {graph_[index].gpu.value_or(0), index};
  }

  void make_ready(task_index index) {
    cores_.ready.emplace(graph_[index].cpu, index);
    if (graph_.fits_gpu(index))
      gpus_.ready.insert(gpu_entry(index));
  }

  void catch_up() {
    for (; first_time(freed_) <= now_; freed_.pop())
      kind_of(freed_.top().second).idle.insert(freed_.top().second);
    for (; first_time(results_) <= now_; results_.pop())
      for (const arc &output : graph_.outputs(results_.top().second))
        if (--missing_[output.other] == 0)
          make_ready(output.other);
  }

  void start_shortest(kind &units) {
    const task_index next = units.ready.begin()->second;
    cores_.ready.erase({graph_[next].cpu, next});
    gpus_.ready.erase(gpu_entry(next));
    unit_index unit = *units.idle.begin();
    double dearest = 0;
    for (const arc &input : graph_.inputs(next)) {
      const double cost = &units == &gpus_ ? input.on_bus : input.between_cores;
      if (cost > dearest && units.idle.contains(builder_.unit_of(input.other))) {
        dearest = cost;
        unit = builder_.unit_of(input.other);
      }
    }
    units.idle.erase(unit);
    builder_.take_up(next);
    const offer made = builder_.offer_on(unit, now_);
    builder_.accept(made);
    freed_.emplace(made.end(), unit);
    results_.emplace(builder_.done(next), next);
  }

  const task_graph &graph_;
  schedule_builder builder_;
  std::vector<std::size_t> missing_;
  kind cores_;
  kind gpus_;
  // Of units, and of tasks.
  time_queue freed_;
  time_queue results_;
  double now_ = 0;
};

} // namespace

schedule schedule_fcfs(const task_graph &graph) { return dispatcher(graph).run(); }

} // namespace earth::mapping
