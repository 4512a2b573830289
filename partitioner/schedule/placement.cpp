// List scheduling of threads on the machine's nodes, called places here. Threads are taken in the
// order in which they would run if messages were free.
//
// O(nodes + edges + threads * places), beside one simulation.
#include "schedule/placement.h"

#include "graph/simulator.h"

#include <algorithm>
#include <queue>

namespace earth {
namespace {

// What a thread waits for. Only the place of the last input can do without a message for it.
struct arrivals {
  double last = 0;
  unsigned last_place = 0;
  // The last from any other place.
  double other = -std::numeric_limits<double>::infinity();

  void add(double time, unsigned place) {
    if (place != last_place)
      other = std::max(other, std::min(time, last));
    if (time > last) {
      last = time;
      last_place = place;
    }
  }

  [[nodiscard]] double enabled_at(unsigned place, double message_cost) const {
    return place == last_place ? std::max(last, other + message_cost) : last + message_cost;
  }
};

class greedy_placer {
public:
  greedy_placer(const ddg &graph, const partition &parts, const machine &target)
      : graph_(graph), parts_(parts), target_(target), thread_of_(threads_by_node(graph, parts)),
        signals_(parts.signals), inputs_(parts.threads.size()), busy_until_(target.node_count) {
    std::ranges::sort(signals_, {}, &ordering_signal::from);
  }

  std::vector<unsigned> run() && {
    std::vector<unsigned> placement(parts_.threads.size());
    const timeline ideal = simulate(graph_, parts_, without_network(target_)).value();
    for (const thread_index thread : ideal.dispatch_order) {
      placement[thread] = choose_place(thread);
      occupy(thread, placement[thread]);
    }
    return placement;
  }

private:
  [[nodiscard]] double start_at(thread_index thread, unsigned place) const {
    const auto &busy = busy_until_[place];
    return std::max(inputs_[thread].enabled_at(place, target_.message_cost),
                    busy.size() < target_.eus ? 0 : busy.top());
  }

  [[nodiscard]] unsigned choose_place(thread_index thread) const {
    // Nothing that follows could send the last result home on this thread's behalf.
    const bool ends_a_path = graph_.successors(parts_.threads[thread].back()).empty();
    const auto cost = [&](unsigned place) {
      return start_at(thread, place) + (ends_a_path && place != 0 ? target_.message_cost : 0);
    };
    unsigned best = inputs_[thread].last_place;
    double least = cost(best);
    for (unsigned place = 0; place < std::min(places_used_ + 1, target_.node_count); ++place)
      if (const double time = cost(place); time < least) {
        best = place;
        least = time;
      }
    return best;
  }

  void occupy(thread_index thread, unsigned place) {
    double now = start_at(thread, place);
    for (const node_index node : parts_.threads[thread]) {
      now += graph_[node].local;
      for (const node_index consumer : graph_.successors(node))
        inputs_[thread_of_[consumer]].add(now + graph_[node].remote, place);
      for (const ordering_signal &added :
           std::ranges::equal_range(signals_, node, {}, &ordering_signal::from))
        inputs_[thread_of_[added.to]].add(now, place);
    }
    auto &busy = busy_until_[place];
    if (busy.size() == target_.eus)
      busy.pop();
    busy.push(now + target_.switch_cost);
    places_used_ = std::max(places_used_, place + 1);
  }

  const ddg &graph_;
  const partition &parts_;
  const machine &target_;
  std::vector<thread_index> thread_of_;
  std::vector<ordering_signal> signals_;
  // Each starts with the launch, which comes from place 0 at time 0.
  std::vector<arrivals> inputs_;
  // For each place, the EUs that have had a thread.
  std::vector<std::priority_queue<double, std::vector<double>, std::greater<>>> busy_until_;
  unsigned places_used_ = 1;
};

} // namespace

std::vector<unsigned> place_greedily(const ddg &graph, partition parts, const machine &target) {
  parts.placement.clear();
  return greedy_placer(graph, parts, target).run();
}

} // namespace earth
