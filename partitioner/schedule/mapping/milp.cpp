// The mixed-integer program that DIF-GPU schedules with (Lin, "A Design Framework for Mapping
// Dataflow Graphs onto Heterogeneous Multiprocessor Platforms", section 3.4). The paper gives no
// formulation; this is the usual disjunctive one.
//
// Binaries put each task on a unit, and order two tasks that share a unit and two transfers that
// share the bus. Reals are the starts and the makespan. A known schedule is the horizon, which
// bounds the starts and keeps the big constants small. The solution gives only units and orders:
// the times are worked out again, so that the solver's tolerances cannot make a schedule invalid.
//
// It has O(tasks^2 units + dependences^2) rows, and takes exponential time.
#include "schedule/mapping/milp.h"

#include "graph/input_error.h"
#include "schedule/mapping/integer_program.h"
#include "schedule/mapping/retiming.h"

#include <bitset>

namespace earth::mapping {
namespace {

constexpr std::size_t most_tasks = 64;
// Dependences that may need the bus.
constexpr std::size_t most_transfers = 200;
// Times are scaled so that the known schedule takes this long.
constexpr double horizon = 1000;
// Schedules that differ by less, a millionth, count as equal.
constexpr double tolerance = horizon * 1e-6;

enum rank : std::uint8_t { of_units = 1, of_orders };

bool may_use_bus(const problem &given, const dependence &edge) {
  return given.machine.gpus > 0 && edge.on_bus > 0 &&
         (given.tasks[edge.from].gpu || given.tasks[edge.to].gpu);
}

class formulation {
public:
  formulation(const task_graph &graph, const bounds &least, double known)
      : graph_(graph), least_(least), known_(known),
        least_gain_(std::max(scaled(least.grain) - tolerance, tolerance)), tasks_(graph.size()) {
    const double longest = horizon - least_gain_;
    makespan_ = program_.add_real(std::min(scaled(least.makespan), longest), longest);
    add_tasks();
    add_loads();
    for (task_index first = 0; first < graph.size(); ++first)
      for (task_index second = 0; second < first; ++second)
        if (!precedes(first, second) && !precedes(second, first))
          keep_apart(tasks_[first], tasks_[second]);
    for (std::size_t index = 0; index < graph.source().dependences.size(); ++index)
      add_dependence(index);
    share_bus();
  }

  [[nodiscard]] schedule improve(schedule best, std::chrono::steady_clock::time_point deadline) {
    const integer_program::answer found = program_.minimise(makespan_, least_gain_, deadline);
    double reached = horizon;
    if (!found.values.empty()) {
      reached = makespan_.value_at(found.values);
      if (schedule timed = read_schedule(found.values); timed.makespan < best.makespan)
        best = std::move(timed);
    }
    const double bound = found.is_complete ? reached : std::min(found.bound, reached);
    const bool is_proved =
        !calls_for_another(best) && bound + 4 * tolerance >= scaled(best.makespan);
    const double proved =
        is_proved ? best.makespan
                  : least_.round_up(std::max(bound - tolerance, 0.0) / horizon * known_);
    best.proven_bound = std::max(best.proven_bound.value_or(0), proved);
    return best;
  }

  // The tolerances are shares of the horizon, and so too coarse for a far shorter schedule.
  [[nodiscard]] bool calls_for_another(const schedule &found) const {
    return found.makespan < known_ / 2;
  }

private:
  struct task_variables {
    // By unit; the constant 0 where it cannot go.
    std::vector<linear> is_on;
    linear is_on_gpu;
    linear start;
    linear end;
    double earliest_start = 0;
    double latest_end = 0;
    std::bitset<most_tasks> ancestors;
  };

  struct transfer_variables {
    std::size_t dependence = 0;
    double length = 0;
    linear is_sent;
    linear start;
  };

  // Whatever is longer than the horizon is equally impossible. Times near the solver's own
  // tolerances lead it to false proofs, so they count as none.
  [[nodiscard]] double scaled(double time) const {
    const double length = std::min(time / known_, 1.0) * horizon;
    return length < tolerance / 10 ? 0 : length;
  }

  [[nodiscard]] bool precedes(task_index first, task_index second) const {
    return tasks_[second].ancestors[first];
  }

  [[nodiscard]] linear load(task_index index, unit_index unit) const {
    return scaled(graph_.duration(index, unit)) * tasks_[index].is_on[unit];
  }

  // Units of a kind are alike, so a task takes one only if a task before it has the one before.
  // The longest tasks come first, as that cuts the most.
  void add_tasks() {
    const platform &machine = graph_.machine();
    std::vector<task_index> order = graph_.topological_order();
    std::ranges::sort(order, {},
                      [&](task_index index) { return std::pair(-graph_[index].cpu, index); });
    std::vector<linear> takers(machine.units());
    for (const task_index index : order) {
      std::vector<linear> &is_on = tasks_[index].is_on;
      is_on.resize(machine.units());
      for (unit_index unit = graph_.fits_gpu(index) ? machine.units() : machine.cpus; unit-- > 0;) {
        const bool is_first = unit == 0 || unit == machine.cpus;
        if (!is_first && takers[unit - 1].terms.empty())
          continue;
        is_on[unit] = program_.add_binary(of_units);
        if (!is_first)
          program_.require_at_least(takers[unit - 1], is_on[unit]);
        takers[unit] += is_on[unit];
      }
      add_times(index);
    }
    for (const task_index index : graph_.topological_order())
      for (const arc &input : graph_.inputs(index))
        (tasks_[index].ancestors |= tasks_[input.other].ancestors).set(input.other);
  }

  void add_times(task_index index) {
    task_variables &own = tasks_[index];
    own.earliest_start = scaled(least_.heads[index]);
    own.latest_end = horizon - scaled(least_.tails[index]);
    own.end = own.start = program_.add_real(own.earliest_start, horizon);
    linear units;
    for (unit_index unit = 0; unit < graph_.machine().units(); ++unit) {
      units += own.is_on[unit];
      own.end += load(index, unit);
      if (graph_.machine().is_gpu(unit))
        own.is_on_gpu += own.is_on[unit];
    }
    program_.require_at_least(units, 1);
    program_.require_at_least(1, units);
    program_.require_at_least(makespan_, own.end + scaled(least_.tails[index]));
  }

  // Implied by the rest once the binaries are whole, but the relaxation is weak without them.
  void add_loads() {
    for (unit_index unit = 0; unit < graph_.machine().units(); ++unit) {
      linear total;
      for (task_index index = 0; index < graph_.size(); ++index) {
        total += load(index, unit);
        linear before;
        linear after;
        for (task_index other = 0; other < graph_.size(); ++other)
          if (precedes(other, index))
            before += load(other, unit);
          else if (precedes(index, other))
            after += load(other, unit);
        if (before.terms.size() > 1)
          program_.require_at_least(tasks_[index].start, before);
        if (after.terms.size() > 1)
          program_.require_at_least(makespan_, tasks_[index].end + after);
      }
      program_.require_at_least(makespan_, total);
    }
  }

  // Returns a binary that, if set, has the first end before the second starts.
  linear add_order(const task_variables &first, const task_variables &second) {
    linear is_so = program_.add_binary(of_orders);
    const double most_overlap = std::max(first.latest_end - second.earliest_start, 0.0);
    program_.require_at_least(second.start, first.end - most_overlap * (1 - is_so));
    return is_so;
  }

  void keep_apart(const task_variables &one, const task_variables &other) {
    linear are_ordered = add_order(one, other);
    are_ordered += add_order(other, one);
    program_.require_at_least(1, are_ordered);
    for (unit_index unit = 0; unit < graph_.machine().units(); ++unit)
      if (!one.is_on[unit].terms.empty() && !other.is_on[unit].terms.empty())
        program_.require_at_least(are_ordered, one.is_on[unit] + other.is_on[unit] - 1);
  }

  void add_dependence(std::size_t index) {
    const platform &machine = graph_.machine();
    const dependence &edge = graph_.source().dependences[index];
    const task_variables &from = tasks_[edge.from];
    const task_variables &to = tasks_[edge.to];
    const linear done = from.end + scaled(graph_[edge.from].latency);
    const linear is_delayed = program_.add_real(0, 1);
    program_.require_at_least(to.start, done + scaled(edge.between_cores) * is_delayed);
    for (unit_index core = 0; core < machine.cpus && edge.between_cores > 0; ++core) {
      program_.require_at_least(is_delayed, from.is_on[core] - to.is_on[core] - to.is_on_gpu);
      program_.require_at_least(is_delayed, to.is_on[core] - from.is_on[core] - from.is_on_gpu);
    }
    if (!may_use_bus(graph_.source(), edge))
      return;
    const transfer_variables transfer{index, scaled(edge.on_bus), program_.add_real(0, 1),
                                      program_.add_real(0, horizon)};
    for (unit_index gpu = machine.cpus; gpu < machine.units(); ++gpu) {
      program_.require_at_least(transfer.is_sent, from.is_on[gpu] - to.is_on[gpu]);
      program_.require_at_least(transfer.is_sent, to.is_on[gpu] - from.is_on[gpu]);
    }
    program_.require_at_least(transfer.start, done);
    program_.require_at_least(to.start, end_of(transfer));
    transfers_.push_back(transfer);
  }

  static linear end_of(const transfer_variables &transfer) {
    return transfer.start + transfer.length * transfer.is_sent;
  }

  [[nodiscard]] bool leads_to(const transfer_variables &first,
                              const transfer_variables &second) const {
    const task_index consumer = graph_.source().dependences[first.dependence].to;
    const task_index producer = graph_.source().dependences[second.dependence].from;
    return consumer == producer || precedes(consumer, producer);
  }

  void share_bus() {
    linear total;
    for (std::size_t place = 0; place < transfers_.size(); ++place) {
      const transfer_variables &one = transfers_[place];
      total += one.length * one.is_sent;
      for (const transfer_variables &other : std::span(transfers_).first(place)) {
        if (leads_to(one, other) || leads_to(other, one))
          continue;
        const linear goes_first = program_.add_binary(of_orders);
        const linear unsent = 2 - one.is_sent - other.is_sent;
        program_.require_at_least(other.start, end_of(one) - horizon * (1 - goes_first + unsent));
        program_.require_at_least(one.start, end_of(other) - horizon * (goes_first + unsent));
      }
    }
    program_.require_at_least(makespan_, total);
  }

  [[nodiscard]] schedule read_schedule(const std::vector<double> &values) const {
    rough_schedule rough;
    rough.transfer_middles.resize(graph_.source().dependences.size());
    for (const task_variables &own : tasks_) {
      const auto unit = std::ranges::max_element(
          own.is_on, {}, [&](const linear &is_on) { return is_on.value_at(values); });
      rough.units.push_back(static_cast<unit_index>(unit - own.is_on.begin()));
      rough.task_middles.push_back((own.start + own.end).value_at(values) / 2);
    }
    for (const transfer_variables &transfer : transfers_)
      rough.transfer_middles[transfer.dependence] =
          (transfer.start + end_of(transfer)).value_at(values) / 2;
    return retime(graph_, rough);
  }

  const task_graph &graph_;
  const bounds &least_;
  double known_;
  double least_gain_;
  integer_program program_;
  linear makespan_;
  std::vector<task_variables> tasks_;
  std::vector<transfer_variables> transfers_;
};

} // namespace

void check_program_size(const problem &given) {
  const auto check = [](std::size_t count, std::size_t most, const std::string &what) {
    if (count > most)
      throw input_error("milp", "takes at most " + std::to_string(most) + " " + what +
                                    ", and this graph has " + std::to_string(count) +
                                    "; use the scheduler best");
  };
  check(given.tasks.size(), most_tasks, "tasks");
  check(std::ranges::count_if(given.dependences,
                              [&](const dependence &edge) { return may_use_bus(given, edge); }),
        most_transfers, "edges that may use the bus");
}

schedule schedule_milp(const task_graph &graph, const bounds &least, schedule start,
                       std::chrono::steady_clock::time_point deadline) {
  while (!least.is_reached_by(start.makespan) && std::chrono::steady_clock::now() < deadline) {
    formulation program(graph, least, start.makespan);
    start = program.improve(std::move(start), deadline);
    if (!program.calls_for_another(start))
      break;
  }
  return start;
}

} // namespace earth::mapping
