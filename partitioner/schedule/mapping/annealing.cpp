// Kirkpatrick, Gelatt and Vecchi, "Optimization by Simulated Annealing". A move changes a plan, and
// one pass over the graph times it. What the move may cost is drawn first, so most passes end
// early. Each round cools from the best schedule so far, and the rounds start at different heats.
#include "schedule/mapping/annealing.h"

#include "schedule/mapping/plan.h"
#include "schedule/portable_random.h"

namespace earth::mapping {
namespace {

// Past this the steps allow too few passes to matter, and one pass may be quadratic in transfers.
constexpr std::size_t largest_extent = 50'000;
// A round has about this many passes for each task, if the steps allow.
constexpr double passes_per_task = 150;
// In units of the makespan over the number of tasks. Rounds start at 1 to 16 times the first.
constexpr double least_first_heat = 0.3;
constexpr double last_heat = 0.02;
// The weight of the units' ends, which lead the search where the makespan stays the same.
constexpr double spread_weight = 0.3;
// That the tasks after a move choose their cores again. On 555 graphs with known optima, 0.1 left
// 0.05% to the optimum, 0.3 left 0.08% and 0.6 left 0.12%. The other constants matter less.
constexpr double loose_chance = 0.1;

class annealer {
public:
  annealer(const task_graph &graph, const bounds &least, schedule start)
      : graph_(graph), least_(least), timer_(graph, least.tails), best_(std::move(start)),
        places_(graph.size()) {}

  schedule run(std::uint64_t steps) {
    const double wanted = passes_per_task * graph_.size() * static_cast<double>(graph_.extent());
    const auto rounds = static_cast<std::uint64_t>(1 + static_cast<double>(steps) / wanted);
    // With few steps for its size, a graph would not recover from the heat.
    const double share = std::min(1.0, static_cast<double>(steps) / wanted);
    const double scale = share * share * best_.makespan / graph_.size();
    for (std::uint64_t round = 0; round < rounds && !is_optimal(); ++round)
      cool(scale * least_first_heat * (1U << round % 5), scale * last_heat, steps / rounds);
    return std::move(best_);
  }

private:
  [[nodiscard]] bool is_optimal() const { return least_.is_reached_by(best_.makespan); }

  [[nodiscard]] double energy(double makespan) const {
    double sum = 0;
    for (const double end : timer_.unit_ends())
      sum += end / makespan * end;
    return makespan + spread_weight * sum / graph_.machine().units();
  }

  void adopt_trial() {
    std::swap(current_, trial_);
    for (task_index place = 0; place < graph_.size(); ++place)
      places_[current_.order[place]] = place;
  }

  void cool(double from, double to, std::uint64_t steps) {
    trial_ = plan_of(graph_, best_);
    double makespan = timer_.run(trial_, never);
    double level = energy(makespan);
    adopt_trial();
    // Copying a plan costs a little, however early its pass ends.
    const std::uint64_t overhead = 16 + (graph_.extent() + graph_.machine().units()) / 16;
    for (std::uint64_t spent = 0; spent < steps && !is_optimal();) {
      const double left = 1 - static_cast<double>(spent) / static_cast<double>(steps);
      const double heat = to + (from - to) * left * left;
      // Has a tail like the exponential's, without a function that differs between libraries.
      const double draw = random_.fraction();
      const double allowed = heat * 4 * draw * draw * draw;
      const std::uint64_t before = timer_.steps();
      const double length = try_move(makespan + allowed);
      spent += timer_.steps() - before + overhead;
      if (length < best_.makespan)
        best_ = timer_.result(trial_);
      if (length == never || energy(length) > level + allowed)
        continue;
      makespan = length;
      level = energy(length);
      adopt_trial();
    }
  }

  double try_move(double limit) {
    trial_ = current_;
    const task_index index = random_.below(graph_.size());
    std::size_t place = places_[index];
    switch (random_.below(graph_.machine().gpus > 0 ? 9 : 8)) {
    case 0:
      assign(index, choose_unit(index));
      break;
    case 1:
    case 2:
      assign(index, choose_unit(index));
      [[fallthrough]];
    case 3:
      place = shift(index);
      break;
    case 4:
    case 5:
      exchange(index, random_.below(graph_.size()));
      break;
    case 6:
      exchange_runs(place, choose_unit(index));
      break;
    case 7:
      move_family(index, choose_unit(index));
      break;
    default:
      for (const arc &output : graph_.outputs(index))
        trial_.is_eager[output.dependence] = random_.chance(0.5);
    }
    if (!random_.chance(loose_chance))
      return timer_.run(trial_, limit);
    return timer_.run(trial_, limit, place + random_.below(2));
  }

  // Another unit: a neighbour's, or any.
  unit_index choose_unit(task_index index) {
    const platform &machine = graph_.machine();
    const unit_index own = trial_.units[index];
    const auto arcs = random_.chance(0.5) ? graph_.inputs(index) : graph_.outputs(index);
    if (!arcs.empty() && random_.chance(0.5))
      if (const unit_index unit = trial_.units[arcs[random_.below(arcs.size())].other]; unit != own)
        return unit;
    const unit_index choices = graph_.fits_gpu(index) ? machine.units() : machine.cpus;
    return choices > 1 ? (own + 1 + random_.below(choices - 1)) % choices : own;
  }

  void assign(task_index index, unit_index unit) {
    if (!graph_.machine().is_gpu(unit) || graph_.fits_gpu(index))
      trial_.units[index] = unit;
  }

  // The first and last places that it may have in the current order.
  [[nodiscard]] std::pair<task_index, task_index> window(task_index index) const {
    task_index first = 0;
    task_index last = graph_.size() - 1;
    for (const arc &input : graph_.inputs(index))
      first = std::max(first, places_[input.other] + 1);
    for (const arc &output : graph_.outputs(index))
      last = std::min(last, places_[output.other] - 1);
    return {first, last};
  }

  // Returns its new place.
  std::size_t shift(task_index index) {
    const auto [first, last] = window(index);
    const task_index to = first + random_.below(last - first + 1);
    trial_.order.erase(trial_.order.begin() + places_[index]);
    trial_.order.insert(trial_.order.begin() + to, index);
    return to;
  }

  // Their units, and their places too if the dependences allow.
  void exchange(task_index one, task_index other) {
    assign(one, current_.units[other]);
    assign(other, current_.units[one]);
    if (places_[one] > places_[other])
      std::swap(one, other);
    if (window(one).second >= places_[other] && window(other).first <= places_[one])
      std::swap(trial_.order[places_[one]], trial_.order[places_[other]]);
  }

  // Two units exchange what they run, from a place on or for a while.
  void exchange_runs(std::size_t from, unit_index other) {
    const unit_index own = current_.units[current_.order[from]];
    const std::size_t to =
        random_.chance(0.5) ? graph_.size() : from + 1 + random_.below(graph_.size() - from);
    for (std::size_t place = from; place < to; ++place) {
      const task_index index = current_.order[place];
      if (current_.units[index] == own || current_.units[index] == other)
        assign(index, own + other - current_.units[index]);
    }
  }

  // With some of the relatives that share its unit, as a dear transfer keeps each from going alone.
  void move_family(task_index index, unit_index unit) {
    const unit_index own = current_.units[index];
    assign(index, unit);
    family_.assign(1, index);
    for (std::size_t next = 0; next < family_.size() && next < 8; ++next)
      for (const auto arcs : {graph_.inputs(family_[next]), graph_.outputs(family_[next])})
        for (const arc &edge : arcs)
          if (trial_.units[edge.other] == own && random_.chance(0.5)) {
            assign(edge.other, unit);
            family_.push_back(edge.other);
          }
  }

  const task_graph &graph_;
  const bounds &least_;
  plan_timer timer_;
  portable_random random_{1};
  schedule best_;
  plan current_;
  plan trial_;
  // Of each task in the current order.
  std::vector<task_index> places_;
  std::vector<task_index> family_;
};

} // namespace

schedule anneal(const task_graph &graph, const bounds &least, schedule start, std::uint64_t steps) {
  if (least.is_reached_by(start.makespan) || graph.extent() > largest_extent)
    return start;
  return annealer(graph, least, std::move(start)).run(steps);
}

} // namespace earth::mapping
