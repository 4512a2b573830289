// Tasks and transfers are *steps*. A resource that is free takes its enabled step of the oldest
// block. Buffers are modelled as one limit on the blocks in flight, which grows with the changes of
// resource along a path, as theirs does. Time is O(blocks * (steps log steps + edges)).
#include "dataflow/prediction.h"

#include <algorithm>
#include <map>
#include <queue>
#include <set>
#include <utility>

namespace earth::dataflow {
namespace {

using step_index = std::uint32_t;

constexpr std::uint32_t most_blocks_in_flight = 32;

struct step {
  unit_index resource;
  task_index task;
  double time;
  std::uint32_t stage = 0;
  std::vector<std::pair<step_index, std::uint64_t>> needs = {}; // With the lag.
  std::vector<step_index> feeds = {};
};

// Tasks come first, as in `order`.
std::vector<step> steps_of(const workload &work, const assignment &units,
                           const std::vector<task_index> &order) {
  const mapping::platform &machine = work.machine;
  std::vector<step> steps;
  std::vector<step_index> step_of(order.size());
  for (const task_index task : order) {
    step_of[task] = steps.size();
    steps.push_back({units[task], task, work.time_on(task, units[task])});
  }
  const auto link = [&](step_index from, step_index to, std::uint64_t lag) {
    steps[to].needs.emplace_back(from, lag);
    steps[from].feeds.push_back(to);
    if (lag == 0)
      steps[to].stage = std::max(steps[to].stage,
                                 steps[from].stage + (steps[from].resource != steps[to].resource));
  };

  std::vector<workload_edge> edges = work.edges;
  // So that a stage is final when it is read.
  std::ranges::sort(edges, {}, [](const workload_edge &edge) {
    return std::tuple(edge.to, edge.port, edge.lag);
  });
  // By port and by the unit that has a copy; the bus stands for the host's memory.
  std::map<std::pair<std::uint32_t, unit_index>, step_index> copies;
  for (const workload_edge &edge : edges) {
    const unit_index from = units[edge.from], to = units[edge.to];
    step_index last = step_of[edge.from];
    const auto transfer_to = [&](unit_index memory) {
      const auto [copy, is_new] = copies.try_emplace({edge.port, memory}, steps.size());
      if (is_new) {
        steps.push_back({machine.units(), edge.from, edge.cost.on_bus});
        link(last, copy->second, 0);
      }
      last = copy->second;
    };
    if (from != to && machine.is_gpu(from))
      transfer_to(machine.units());
    if (from != to && machine.is_gpu(to))
      transfer_to(to);
    if (from != to && !machine.is_gpu(from) && !machine.is_gpu(to) &&
        copies.try_emplace({edge.port, to}).second)
      steps[step_of[edge.to]].time += edge.cost.between_cores;
    link(last, step_of[edge.to], edge.lag);
  }
  return steps;
}

class simulation {
public:
  simulation(const std::vector<step> &steps, unit_index resources, std::uint32_t blocks,
             std::uint32_t in_flight)
      : steps_(steps), blocks_(blocks), in_flight_(in_flight), done_(steps.size()),
        is_taken_(steps.size()), is_busy_(resources), enabled_(resources),
        unfinished_(blocks, steps.size()) {}

  // Returns when each block ended.
  std::vector<double> run(std::vector<activity> *log) {
    offer_all();
    for (start_steps(log); !running_.empty(); start_steps(log))
      for (now_ = running_.top().first; !running_.empty() && running_.top().first == now_;) {
        const step_index ended = running_.top().second;
        running_.pop();
        finish(ended);
      }
    return ends_;
  }

private:
  void offer(step_index index) {
    const std::uint32_t block = done_[index];
    const auto has_tokens = [&](const auto &need) {
      return done_[need.first] + need.second > block;
    };
    if (is_taken_[index] || block >= std::min<std::size_t>(blocks_, ends_.size() + in_flight_) ||
        !std::ranges::all_of(steps_[index].needs, has_tokens))
      return;
    is_taken_[index] = true;
    enabled_[steps_[index].resource].emplace(block, index);
    changed_.push_back(steps_[index].resource);
  }

  void offer_all() {
    for (step_index index = 0; index < steps_.size(); ++index)
      offer(index);
  }

  void start_steps(std::vector<activity> *log) {
    for (const unit_index resource : std::exchange(changed_, {})) {
      if (is_busy_[resource] || enabled_[resource].empty())
        continue;
      const auto [block, index] = enabled_[resource].extract(enabled_[resource].begin()).value();
      is_busy_[resource] = true;
      running_.emplace(now_ + steps_[index].time, index);
      if (log != nullptr)
        log->push_back({resource, steps_[index].task, block, now_, now_ + steps_[index].time});
    }
  }

  void finish(step_index index) {
    is_taken_[index] = is_busy_[steps_[index].resource] = false;
    changed_.push_back(steps_[index].resource);
    if (--unfinished_[done_[index]++] == 0) {
      ends_.push_back(now_);
      return offer_all();
    }
    offer(index);
    for (const step_index later : steps_[index].feeds)
      offer(later);
  }

  using ending = std::pair<double, step_index>;

  const std::vector<step> &steps_;
  std::uint32_t blocks_, in_flight_;
  double now_ = 0;
  std::vector<std::uint32_t> done_;
  std::vector<bool> is_taken_, is_busy_;
  std::vector<std::set<std::pair<std::uint32_t, step_index>>> enabled_;
  std::vector<unit_index> changed_;
  std::priority_queue<ending, std::vector<ending>, std::greater<>> running_;
  std::vector<std::size_t> unfinished_;
  std::vector<double> ends_;
};

std::uint32_t blocks_in_flight(const std::vector<step> &steps) {
  return std::min(std::ranges::max(steps, {}, &step::stage).stage + 3, most_blocks_in_flight);
}

} // namespace

// The period is taken from the middle of a run, and is no less than the busiest resource's time.
prediction predict(const workload &work, const assignment &units,
                   const std::vector<task_index> &order) {
  const std::vector<step> steps = steps_of(work, units, order);
  const unit_index resources = work.machine.units() + 1;
  const std::uint32_t window = blocks_in_flight(steps), first = 2 * window, timed = 4 * window;
  const std::vector<double> ends =
      simulation(steps, resources, first + timed + window, window).run(nullptr);
  std::vector<double> loads(resources);
  for (const step &each : steps)
    loads[each.resource] += each.time;
  return {.period = std::max((ends[first + timed] - ends[first]) / timed, std::ranges::max(loads)),
          .latency = simulation(steps, resources, 1, 1).run(nullptr).front()};
}

std::vector<activity> simulate_blocks(const workload &work, const assignment &units,
                                      const std::vector<task_index> &order, std::uint32_t blocks) {
  const std::vector<step> steps = steps_of(work, units, order);
  std::vector<activity> log;
  simulation(steps, work.machine.units() + 1, blocks, blocks_in_flight(steps)).run(&log);
  return log;
}

} // namespace earth::dataflow
