#include "schedule/mapping/plan.h"

namespace earth::mapping {

plan plan_of(const task_graph &graph, const schedule &timed) {
  plan made;
  // Unlike the start, the middle puts a task of no length before one that starts with it.
  std::vector<double> middles;
  for (task_index index = 0; index < graph.size(); ++index) {
    const auto [unit, start] = timed.tasks[index];
    made.units.push_back(unit);
    middles.push_back(start + graph.duration(index, unit) / 2);
  }
  made.order = graph.order_by(middles);
  made.is_eager.resize(graph.machine().gpus > 0 ? graph.source().dependences.size() : 0);
  return made;
}

plan_timer::plan_timer(const task_graph &graph, std::span<const double> tails)
    : graph_(graph), tails_(tails), starts_(graph.size()), done_(graph.size()),
      free_(graph.machine().units()), arrivals_(graph.source().dependences.size()) {}

double plan_timer::run(plan &subject, double limit, std::size_t loose_from) {
  const platform &machine = graph_.machine();
  std::ranges::fill(free_, 0);
  bus_.clear();
  makespan_ = 0;
  for (std::size_t place = 0; place < subject.order.size(); ++place) {
    const task_index index = subject.order[place];
    unit_index &unit = subject.units[index];
    if (place >= loose_from && !machine.is_gpu(unit))
      unit = earliest_core(subject, index);
    starts_[index] = std::max(free_[unit], gather(subject, index));
    const double end = starts_[index] + graph_.duration(index, unit);
    if (end + tails_[index] > limit)
      return never;
    free_[unit] = end;
    done_[index] = end + graph_[index].latency;
    makespan_ = std::max(makespan_, done_[index]);
    if (machine.gpus > 0)
      send_eagerly(subject, index);
  }
  return makespan_;
}

// Leaves the bus out, as it is the same for every core.
unit_index plan_timer::earliest_core(const plan &subject, task_index index) {
  const unit_index cores = graph_.machine().cpus;
  steps_ += cores + graph_.inputs(index).size();
  // The last input, its core, and when that core would have them all.
  double latest = 0;
  unit_index holder = cores;
  double at_holder = 0;
  for (const arc &input : graph_.inputs(index)) {
    const unit_index from = subject.units[input.other];
    const double arrival = done_[input.other] + (from < cores ? input.between_cores : 0);
    if (from != holder)
      at_holder = std::max(at_holder, std::min(arrival, latest));
    if (arrival > latest) {
      latest = arrival;
      holder = from;
    }
  }
  unit_index best = subject.units[index];
  const auto start_on = [&](unit_index core) {
    return std::max(free_[core], core == holder ? at_holder : latest);
  };
  double earliest = start_on(best);
  for (unit_index core = 0; core < cores; ++core)
    if (const double start = start_on(core); start < earliest) {
      earliest = start;
      best = core;
    }
  return best;
}

double plan_timer::gather(const plan &subject, task_index index) {
  const unit_index unit = subject.units[index];
  steps_ += 1 + graph_.inputs(index).size();
  double ready = 0;
  if (graph_.machine().gpus == 0) {
    // A product, as a branch here could not be predicted.
    for (const arc &input : graph_.inputs(index))
      ready = std::max(ready, done_[input.other] +
                                  input.between_cores * (subject.units[input.other] != unit));
    return ready;
  }
  waiting_.clear();
  for (const arc &input : graph_.inputs(index)) {
    const unit_index from = subject.units[input.other];
    ready = std::max(ready, done_[input.other]);
    if (!graph_.crosses_bus(from, unit))
      ready = std::max(ready, done_[input.other] + (from == unit ? 0 : input.between_cores));
    else if (arrivals_[input.dependence] >= 0)
      ready = std::max(ready, arrivals_[input.dependence]);
    else if (input.on_bus > 0)
      waiting_.push_back(&input);
  }
  std::ranges::sort(waiting_, {},
                    [&](const arc *input) { return std::pair(done_[input->other], input->other); });
  for (const arc *input : waiting_)
    ready = std::max(ready, book(*input, done_[input->other]));
  return ready;
}

// A consumer that is loose may still change its core, which makes no difference to the bus.
void plan_timer::send_eagerly(const plan &subject, task_index index) {
  steps_ += graph_.outputs(index).size();
  for (const arc &output : graph_.outputs(index)) {
    const bool goes_now = subject.is_eager[output.dependence] && output.on_bus > 0 &&
                          graph_.crosses_bus(subject.units[index], subject.units[output.other]);
    arrivals_[output.dependence] = goes_now ? book(output, done_[index]) : -1;
  }
}

double plan_timer::book(const arc &edge, double ready) {
  auto next = std::ranges::upper_bound(bus_, ready, {}, &booking::end);
  steps_ += 4 + static_cast<std::uint64_t>(bus_.end() - next) / 2;
  for (; next != bus_.end() && ready + edge.on_bus > next->start; ++next)
    ready = next->end;
  bus_.insert(next, {ready, ready + edge.on_bus, edge.dependence});
  return ready + edge.on_bus;
}

schedule plan_timer::result(const plan &subject) const {
  schedule timed;
  timed.makespan = makespan_;
  for (task_index index = 0; index < graph_.size(); ++index)
    timed.tasks.push_back({subject.units[index], starts_[index]});
  for (const booking &transfer : bus_)
    timed.transfers.push_back({transfer.dependence, transfer.start});
  return timed;
}

} // namespace earth::mapping
