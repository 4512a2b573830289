// Units of one kind differ, for a task, only in their idle time and in the inputs that they hold.
// So it is enough to try the one that is idle first, and those that hold an input that matters.
#include "schedule/mapping/schedule_builder.h"

namespace earth::mapping {
namespace {

constexpr unit_index holds_nothing = std::numeric_limits<unit_index>::max();
// Each costs a pass over the inputs. With no more GPUs than this, none that matters is left out.
constexpr std::size_t most_gpus_tried = 16;

constexpr auto send_nothing = [](const arc &, const timelines::slot &) {};

} // namespace

schedule_builder::schedule_builder(const task_graph &graph)
    : graph_(graph), cores_(graph.machine().cpus), gpus_(graph.machine().gpus),
      done_(graph.size()) {
  result_.tasks.resize(graph.size());
}

void schedule_builder::take_up(task_index next) {
  in_hand_ = next;
  inputs_.assign(graph_.inputs(next).begin(), graph_.inputs(next).end());
  if (graph_.machine().gpus > 0)
    std::ranges::sort(inputs_, {},
                      [&](const arc &input) { return std::pair(done_[input.other], input.other); });
}

template <class Send>
schedule_builder::arrival schedule_builder::gather(unit_index unit, bool is_gpu, Send send) const {
  arrival last;
  double bus_free = 0;
  for (const arc &input : inputs_) {
    const unit_index from = unit_of(input.other);
    const bool has_gpu_end = is_gpu || graph_.machine().is_gpu(from);
    double time = done_[input.other];
    if (from != unit && !has_gpu_end) {
      time += input.between_cores;
      last.delays += input.between_cores;
    } else if (from != unit && input.on_bus > 0) {
      const timelines::slot found = bus_.earliest_on(0, std::max(time, bus_free), input.on_bus);
      send(input, found);
      time = bus_free = found.start + input.on_bus;
      last.bus_time += input.on_bus;
    }
    last.time = std::max(last.time, time);
  }
  return last;
}

// Only the core with the input that would arrive last can have them all any sooner.
void schedule_builder::suggest_cores() {
  double latest = -1;
  for (const arc &input : inputs_) {
    const double time = done_[input.other] + input.between_cores;
    if (!graph_.machine().is_gpu(unit_of(input.other)) && time > latest) {
      latest = time;
      promising_.assign(1, unit_of(input.other));
    }
  }
  const double ready = gather(holds_nothing, false, send_nothing).time;
  const unit_index idle = cores_.earliest_on_any(ready, graph_[in_hand_].cpu).resource;
  if (promising_.empty() || promising_.front() != idle)
    promising_.push_back(idle);
}

void schedule_builder::suggest_gpus() {
  const platform &machine = graph_.machine();
  const auto suggest = [&](unit_index unit) {
    if (machine.is_gpu(unit) && std::ranges::find(promising_, unit) == promising_.end())
      promising_.push_back(unit);
  };
  const std::size_t most = promising_.size() + most_gpus_tried;
  for (auto input = inputs_.rbegin(); input != inputs_.rend() && promising_.size() < most; ++input)
    suggest(unit_of(input->other));
  const double ready = machine.gpus > 1 ? gather(holds_nothing, true, send_nothing).time : 0;
  suggest(machine.cpus +
          gpus_.earliest_on_any(ready, graph_.duration(in_hand_, machine.cpus)).resource);
}

std::span<const unit_index> schedule_builder::promising_units() {
  promising_.clear();
  suggest_cores();
  if (graph_.fits_gpu(in_hand_))
    suggest_gpus();
  return promising_;
}

offer schedule_builder::offer_on(unit_index unit, double not_before) const {
  const platform &machine = graph_.machine();
  const arrival inputs = gather(unit, machine.is_gpu(unit), send_nothing);
  const double ready = std::max(inputs.time, not_before);
  const double length = graph_.duration(in_hand_, unit);
  return {unit,
          machine.is_gpu(unit) ? gpus_.earliest_on(unit - machine.cpus, ready, length)
                               : cores_.earliest_on(unit, ready, length),
          length, inputs.bus_time, inputs.delays};
}

void schedule_builder::accept(const offer &chosen) {
  const bool is_gpu = graph_.machine().is_gpu(chosen.unit);
  if (chosen.bus_time > 0)
    gather(chosen.unit, is_gpu, [&](const arc &input, const timelines::slot &found) {
      bus_.occupy(found, input.on_bus);
      result_.transfers.push_back({input.dependence, found.start});
    });
  (is_gpu ? gpus_ : cores_).occupy(chosen.slot, chosen.duration);
  result_.tasks[in_hand_] = {chosen.unit, chosen.slot.start};
  done_[in_hand_] = chosen.end() + graph_[in_hand_].latency;
  result_.makespan = std::max(result_.makespan, done_[in_hand_]);
}

} // namespace earth::mapping
