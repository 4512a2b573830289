// 1. Take the best of HEFT, FCFS, one core alone, the cores alone, and one GPU with one core.
// 2. Search among list schedules. A greedy choice wastes what others need, so each trial puts
//    prices on the cores, the GPUs and the transfers. It then schedules the mirrored graph in the
//    order of the ends, and the graph again (Li and Willis, "An Iterative Scheduling Technique for
//    Resource-Constrained Project Scheduling"): going backwards sees a join before its branches.
// 3. Anneal the best of them.
//
// It stops at the lower bound. The effort is counted in steps, and has a ceiling beyond a few
// passes of O((tasks + dependences) log tasks).
#include "schedule/mapping/best.h"

#include "schedule/mapping/annealing.h"
#include "schedule/mapping/fcfs.h"
#include "schedule/mapping/list_scheduling.h"
#include "schedule/portable_random.h"

namespace earth::mapping {
namespace {

// A trial of the list search is three passes, over this many tasks and dependences in all trials.
constexpr std::size_t list_extent = 1'200'000;
constexpr std::size_t most_trials = 60;
// Of tasks. A step takes 3 to 5 ns.
constexpr double annealing_steps_per_pair = 20'000;
constexpr double least_annealing_steps = 1e6;
constexpr double most_annealing_steps = 6e7;

struct recipe {
  prices price;
  double transfer_weight = 1;
  // How far the ranks are shaken, in tasks of average length.
  double noise = 0;
  bool starts_backwards = false;
};

class list_search {
public:
  list_search(const task_graph &graph, const bounds &least)
      : graph_(graph), mirror_(graph.mirrored()), least_(least), best_(schedule_heft(graph)) {}

  schedule run() {
    try_simple_mappings();
    const std::size_t trials =
        std::clamp<std::size_t>(list_extent / (graph_.extent() + 1), 1, most_trials);
    recipe leader;
    double leading = never;
    for (std::size_t trial = 0; trial < trials && !is_optimal(); ++trial) {
      const recipe next = trial == 0 ? first_recipe() : vary(leader);
      if (const double length = follow(next); length <= leading) {
        leading = length;
        leader = next;
      }
    }
    return std::move(best_);
  }

private:
  [[nodiscard]] bool is_optimal() const { return least_.is_reached_by(best_.makespan); }

  double keep(const schedule &found) {
    if (found.makespan < best_.makespan)
      best_ = found;
    return found.makespan;
  }

  void try_simple_mappings() {
    // Even at the bound, as its sums may round better.
    keep(schedule_fcfs(graph_));
    if (is_optimal())
      return;
    const std::vector<task_index> order = graph_.order_by(upward_keys(graph_, 1));
    std::vector<unit_index> units(graph_.size());
    keep(place_on(graph_, order, units));
    if (graph_.machine().gpus == 0)
      return;
    constexpr double prohibitive = 1e9;
    keep(place_greedily(graph_, order, {.gpu = prohibitive, .bus = prohibitive}));
    for (task_index index = 0; index < graph_.size(); ++index)
      units[index] = graph_.fits_gpu(index) ? graph_.machine().cpus : 0;
    keep(place_on(graph_, order, units));
  }

  static recipe first_recipe() {
    return {.price = {.core = 1, .gpu = 1, .bus = 1}, .starts_backwards = true};
  }

  double draw_price() {
    return random_.chance(0.3) ? 0 : (1 + random_.fraction()) * (1U << random_.below(8)) / 8;
  }

  recipe vary(recipe next) {
    for (double *price : {&next.price.core, &next.price.gpu, &next.price.bus, &next.price.delay})
      if (random_.chance(0.4))
        *price = draw_price();
    if (random_.chance(0.3))
      next.transfer_weight = 1.5 * random_.fraction();
    if (random_.chance(0.5))
      next.noise = draw_price() / 4;
    next.starts_backwards = random_.chance(0.5);
    return next;
  }

  std::vector<task_index> first_order(const task_graph &graph, const recipe &how) {
    std::vector<double> keys = upward_keys(graph, how.transfer_weight);
    double work = 0;
    for (task_index index = 0; index < graph.size(); ++index)
      work += graph.least_duration(index);
    for (double &key : keys)
      key += how.noise * work / graph.size() * random_.fraction();
    return graph.order_by(keys);
  }

  // The last to end goes first, in the graph that runs the other way.
  static std::vector<task_index> turn_round(const task_graph &other_way, const schedule &timed) {
    std::vector<double> keys;
    keys.reserve(other_way.size());
    for (task_index index = 0; index < other_way.size(); ++index)
      keys.push_back(
          -(timed.tasks[index].start + other_way.duration(index, timed.tasks[index].unit)));
    return other_way.order_by(keys);
  }

  // Returns the least makespan that it met.
  double follow(const recipe &how) {
    double length = never;
    std::vector<task_index> order = first_order(how.starts_backwards ? mirror_ : graph_, how);
    if (!how.starts_backwards) {
      const schedule forwards = place_greedily(graph_, order, how.price);
      length = keep(forwards);
      order = turn_round(mirror_, forwards);
    }
    const schedule backwards = place_greedily(mirror_, order, how.price);
    order = turn_round(graph_, backwards);
    std::vector<unit_index> units;
    units.reserve(graph_.size());
    for (const placement &place : backwards.tasks)
      units.push_back(place.unit);
    length = std::min(length, keep(place_on(graph_, order, units)));
    return std::min(length, keep(place_greedily(graph_, order, how.price)));
  }

  const task_graph &graph_;
  task_graph mirror_;
  const bounds &least_;
  portable_random random_{1};
  schedule best_;
};

} // namespace

schedule schedule_best(const task_graph &graph, const bounds &least) {
  const double steps = std::clamp(annealing_steps_per_pair * graph.size() * graph.size(),
                                  least_annealing_steps, most_annealing_steps);
  return anneal(graph, least, list_search(graph, least).run(), static_cast<std::uint64_t>(steps));
}

} // namespace earth::mapping
