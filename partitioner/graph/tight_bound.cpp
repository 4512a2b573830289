// A node cannot start before its release time, and its tail must still pass after its local work.
// So any set of nodes needs its least release, plus its work over the EUs, plus its least tail.
// 1. Releases and tails start as longest paths. Each is raised by that rule, applied to the node's
//    ancestors or descendants, which compete for the EUs too.
// 2. The rule's best set is found without listing sets: it is the length of a preemptive schedule,
//    largest tail first, on one EU with the speed of all (Jackson's rule).
// 3. Each EU has a first and a last node, so all of them lose a release and a tail, not only one.
// 4. A path with k remote edges has k + 1 threads, and two threads on one EU have a switch between.
//
// O((nodes + edges) * log nodes), and on small graphs that for each node.
#include "graph/tight_bound.h"

#include "graph/bounds.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <queue>
#include <utility>

namespace earth {
namespace {

// Above this, step 1 looks at a node's neighbours alone. At this size it takes about 2 ms.
constexpr node_index most_nodes_for_ancestors = 256;
constexpr double unreachable = -1;

struct job {
  double release = 0;
  double work = 0;
  double tail = 0;
};

double preemptive_length(std::vector<job> &jobs, unsigned eus) {
  std::ranges::sort(jobs, {}, &job::release);
  // By tail, with the time that each still needs.
  std::priority_queue<std::pair<double, double>> released;
  double now = 0;
  double length = 0;
  for (auto next = jobs.begin(); next != jobs.end() || !released.empty();) {
    if (released.empty())
      now = std::max(now, next->release);
    for (; next != jobs.end() && next->release <= now; ++next)
      released.emplace(next->tail, next->work / eus);
    const auto [tail, needed] = released.top();
    released.pop();
    if (next != jobs.end() && now + needed > next->release) {
      released.emplace(tail, needed - (next->release - now));
      now = next->release;
    } else {
      now += needed;
      length = std::max(length, now + tail);
    }
  }
  return length;
}

// Step 1, for either end of the graph: the time that must pass between that end and a node's work.
class margin_finder {
public:
  enum class side { before, after };

  margin_finder(const ddg &graph, const machine &target, side which)
      : graph_(graph), target_(target), side_(which), order_(graph.topological_order()),
        margin_(graph.size()), distance_(graph.size(), unreachable) {
    if (side_ == side::after)
      std::ranges::reverse(order_);
  }

  std::vector<double> run() && {
    for (std::size_t rank = 0; rank < order_.size(); ++rank) {
      const node_index node = order_[rank];
      double margin = side_ == side::after ? graph_[node].remote : 0;
      rivals_.clear();
      for (const node_index other : outward(node)) {
        rivals_.push_back({margin_[other], graph_[other].local, gap(other, node)});
        margin = std::max(margin, margin_[other] + graph_[other].local + gap(other, node));
      }
      if (graph_.size() <= most_nodes_for_ancestors)
        gather_all_rivals(rank);
      margin_[node] = std::max(margin, preemptive_length(rivals_, target_.eus));
    }
    return std::move(margin_);
  }

private:
  [[nodiscard]] std::span<const node_index> outward(node_index node) const {
    return side_ == side::before ? graph_.predecessors(node) : graph_.successors(node);
  }

  // The least time between the work of two nodes that share an edge.
  [[nodiscard]] double gap(node_index outer, node_index inner) const {
    const ddg_node &producer = graph_[side_ == side::before ? outer : inner];
    const bool must_switch = producer.is_remote() && target_.eus == 1;
    return must_switch ? std::max(producer.remote, target_.switch_cost) : producer.remote;
  }

  void gather_all_rivals(std::size_t rank) {
    const auto reach_out = [&](node_index node, double passed) {
      for (const node_index other : outward(node))
        distance_[other] = std::max(distance_[other], passed + gap(other, node));
    };
    rivals_.clear();
    reach_out(order_[rank], 0);
    while (rank-- > 0) {
      const node_index node = order_[rank];
      const double distance = std::exchange(distance_[node], unreachable);
      if (distance == unreachable)
        continue;
      rivals_.push_back({margin_[node], graph_[node].local, distance});
      reach_out(node, distance + graph_[node].local);
    }
  }

  const ddg &graph_;
  const machine &target_;
  side side_;
  std::vector<node_index> order_;
  std::vector<double> margin_;
  std::vector<double> distance_;
  std::vector<job> rivals_;
};

// Step 3. With at least as many jobs as EUs, some shortest schedule of them uses every EU.
double length_with_idle_ends(std::vector<job> jobs, unsigned eus) {
  std::erase_if(jobs, [](const job &each) { return each.work == 0; });
  if (jobs.size() < eus)
    return 0;
  double total = 0;
  for (const job &each : jobs)
    total += each.work;
  for (const auto margin : {&job::release, &job::tail}) {
    std::ranges::partial_sort(jobs, jobs.begin() + eus, {}, margin);
    for (unsigned eu = 0; eu < eus; ++eu)
      total += jobs[eu].*margin;
  }
  return total / eus;
}

// Step 4, for the sets of all nodes whose `margin` is at least some value. Such a set holds every
// path that leads inward from its nodes; `threads` has the most threads on one.
double length_with_switches(const std::vector<job> &jobs, const std::vector<double> &threads,
                            double job::*margin, const machine &target) {
  std::vector<std::pair<double, node_index>> order(jobs.size());
  for (node_index node = 0; node < jobs.size(); ++node)
    order[node] = {jobs[node].*margin, node};
  std::ranges::sort(order, std::greater());
  job set = {std::numeric_limits<double>::infinity(), 0, std::numeric_limits<double>::infinity()};
  double most_threads = 0;
  double length = 0;
  for (std::size_t i = 0; i < order.size(); ++i) {
    const auto [value, node] = order[i];
    set = {std::min(set.release, jobs[node].release), set.work + jobs[node].work,
           std::min(set.tail, jobs[node].tail)};
    most_threads = std::max(most_threads, threads[node]);
    if (i + 1 < order.size() && order[i + 1].first == value)
      continue;
    const double switches = std::max(0.0, most_threads - target.eus) * target.switch_cost;
    length = std::max(length, set.release + (set.work + switches) / target.eus + set.tail);
  }
  return length;
}

struct thread_counts {
  // The most threads on a path that ends at each node, and on one that starts there.
  std::vector<double> up_to;
  std::vector<double> onward;
};

thread_counts count_threads_on_paths(const ddg &graph) {
  thread_counts counts{std::vector<double>(graph.size(), 1), std::vector<double>(graph.size(), 1)};
  const auto cut = [&](node_index producer) { return graph[producer].is_remote() ? 1 : 0; };
  const std::vector<node_index> &order = graph.topological_order();
  for (const node_index node : order)
    for (const node_index input : graph.predecessors(node))
      counts.up_to[node] = std::max(counts.up_to[node], counts.up_to[input] + cut(input));
  for (auto node = order.rbegin(); node != order.rend(); ++node)
    for (const node_index consumer : graph.successors(*node))
      counts.onward[*node] = std::max(counts.onward[*node], counts.onward[consumer] + cut(*node));
  return counts;
}

bool has_whole_costs(const ddg &graph, const machine &target) {
  const auto is_whole = [](double cost) { return cost == std::floor(cost); };
  return is_whole(target.switch_cost) && is_whole(target.move_cost) &&
         is_whole(target.launch_cost) && std::ranges::all_of(graph.nodes(), [&](const auto &node) {
           return is_whole(node.local) && is_whole(node.remote);
         });
}

double bound_on_one_node(const ddg &graph, const machine &target) {
  const std::vector<double> release =
      margin_finder(graph, target, margin_finder::side::before).run();
  const std::vector<double> tail = margin_finder(graph, target, margin_finder::side::after).run();
  std::vector<job> jobs(graph.size());
  double bound = 0;
  for (node_index node = 0; node < graph.size(); ++node) {
    jobs[node] = {release[node], graph[node].local, tail[node]};
    bound = std::max(bound, release[node] + graph[node].local + tail[node]);
  }

  const thread_counts threads = count_threads_on_paths(graph);
  bound = std::max({bound, length_with_idle_ends(jobs, target.eus),
                    length_with_switches(jobs, threads.onward, &job::release, target),
                    length_with_switches(jobs, threads.up_to, &job::tail, target)});
  bound = std::max(bound, preemptive_length(jobs, target.eus));

  // One thread pays no launch, but runs on one EU.
  const time_bounds simple = compute_bounds(graph, target);
  const bool fits_one_thread =
      std::ranges::all_of(threads.up_to, [](double count) { return count == 1; });
  const double launched = bound + target.launch_cost;
  bound = fits_one_thread ? std::clamp(simple.work, bound, launched) : launched;

  // The division by the EUs may have rounded up past a whole number.
  constexpr double rounding = 1e-10;
  if (has_whole_costs(graph, target))
    bound = std::ceil(bound * (1 - rounding));
  return std::max(bound, simple.t_lowest);
}

} // namespace

double tight_bound(const ddg &graph, const machine &target) {
  if (target.node_count == 1)
    return bound_on_one_node(graph, target);
  // Either all runs on node 0, or some thread is sent away and its result comes back.
  const double staying = bound_on_one_node(graph, one_node_of(target));
  const double leaving = target.launch_cost + 2 * target.message_cost;
  return std::max(bound_on_one_node(graph, without_network(target)), std::min(staying, leaving));
}

} // namespace earth
