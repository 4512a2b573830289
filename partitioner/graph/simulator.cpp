// The rules of execution:
// 1. Of the threads whose producers have all run, take the one enabled earliest; on a tie, the one
//    listed first. A node signals when it finishes, not when its thread does.
// 2. It starts on the EU that is free earliest, at the later of that time and its enabling time.
// 3. When it ends, its EU stays busy for the switch cost.
// Two more rules change nothing on the paper's machines, where their costs are 0:
// 4. A thread pays the move cost to start away from its home, the EU that sent its last input. It
//    waits for its home instead when that is sooner.
// 5. With more than one thread, nothing starts before the launch cost is paid.
// On a machine of several nodes, called places here, a thread runs on the EUs of its own place:
// 6. The message cost delays a signal between places, the launch on any place but the first, and
//    a result on its way back to the first. A message is received by its place's first EU.
//
// O(nodes + edges + threads * (log threads + EUs)).
#include "graph/simulator.h"

#include <algorithm>
#include <queue>
#include <span>

namespace earth {
namespace {

struct sync_slot {
  std::size_t pending = 0;
  double enabled = 0;
  // The caller's EU, for a thread that has no input.
  unsigned home = 0;
};

class fifo_simulation {
public:
  fifo_simulation(const ddg &graph, const partition &parts, const machine &target)
      : graph_(graph), parts_(parts), target_(target), thread_of_(threads_by_node(graph, parts)),
        signals_(parts.signals), slots_(parts.threads.size()),
        eus_(std::min<std::size_t>(target.eus, parts.threads.size())),
        eu_free_(eus_, parts.threads.size() > 1 ? target.launch_cost : 0) {
    if (const unsigned places = parts.places_spanned(); places > 1)
      eu_free_.resize(eus_ * places, eu_free_.front() + target.message_cost);
    std::ranges::sort(signals_, {}, &ordering_signal::from);
    result_.threads.resize(parts.threads.size());
    result_.finish.resize(graph.size());
  }

  std::optional<timeline> run() && {
    count_inputs();
    while (!ready_.empty()) {
      const thread_index thread = ready_.top().second;
      ready_.pop();
      run_thread(thread);
      result_.dispatch_order.push_back(thread);
    }
    if (result_.dispatch_order.size() != slots_.size())
      return std::nullopt;
    return std::move(result_);
  }

private:
  void count_inputs() {
    const auto count = [&](node_index from, node_index to) {
      if (thread_of_[from] != thread_of_[to])
        ++slots_[thread_of_[to]].pending;
    };
    for (const ddg_edge &edge : graph_.edges())
      count(edge.from, edge.to);
    for (const auto [from, to] : signals_)
      count(from, to);
    for (thread_index thread = 0; thread < slots_.size(); ++thread)
      if (slots_[thread].pending == 0)
        ready_.emplace(0, thread);
  }

  [[nodiscard]] thread_run choose_eu(const sync_slot &slot, std::span<const double> eu_free) const {
    const auto earliest =
        static_cast<unsigned>(std::ranges::min_element(eu_free) - eu_free.begin());
    const double away = std::max(eu_free[earliest], slot.enabled) + target_.move_cost;
    const double at_home = std::max(eu_free[slot.home], slot.enabled);
    if (at_home < away)
      return {.eu = slot.home, .start = at_home};
    return {.eu = earliest, .start = away};
  }

  void run_thread(thread_index thread) {
    thread_run &run = result_.threads[thread];
    const unsigned place = parts_.place_of(thread);
    const std::span<double> eu_free = std::span(eu_free_).subspan(place * eus_, eus_);
    const double way_back = place == 0 ? 0 : target_.message_cost;
    run = choose_eu(slots_[thread], eu_free);
    double now = run.start;
    for (const node_index node : parts_.threads[thread]) {
      now += graph_[node].local;
      const double arrival = now + graph_[node].remote;
      result_.finish[node] = now;
      result_.t_end = std::max(result_.t_end, arrival + way_back);
      for (const node_index consumer : graph_.successors(node))
        signal(thread, thread_of_[consumer], arrival);
      auto added = std::ranges::lower_bound(signals_, node, {}, &ordering_signal::from);
      for (; added != signals_.end() && added->from == node; ++added)
        signal(thread, thread_of_[added->to], now);
    }
    run.end = now;
    eu_free[run.eu] = now + target_.switch_cost;
  }

  void signal(thread_index sender, thread_index receiver, double arrival) {
    if (sender == receiver)
      return;
    sync_slot &slot = slots_[receiver];
    const bool is_message = parts_.place_of(sender) != parts_.place_of(receiver);
    if (is_message)
      arrival += target_.message_cost;
    if (arrival >= slot.enabled) {
      slot.enabled = arrival;
      slot.home = is_message ? 0 : result_.threads[sender].eu;
    }
    if (--slot.pending == 0)
      ready_.emplace(slot.enabled, receiver);
  }

  using enabled_thread = std::pair<double, thread_index>;

  const ddg &graph_;
  const partition &parts_;
  const machine &target_;
  std::vector<thread_index> thread_of_;
  std::vector<ordering_signal> signals_;
  std::vector<sync_slot> slots_;
  // Of each place.
  std::size_t eus_;
  std::vector<double> eu_free_;
  std::priority_queue<enabled_thread, std::vector<enabled_thread>, std::greater<>> ready_;
  timeline result_;
};

} // namespace

std::optional<timeline> simulate(const ddg &graph, const partition &parts, const machine &target) {
  return fifo_simulation(graph, parts, target).run();
}

} // namespace earth
