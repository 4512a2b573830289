#include "testbed/cosched/plan.h"

#include "graph/input_error.h"

#include <algorithm>
#include <array>
#include <fmt/format.h>
#include <set>

namespace earth {
namespace {

// Starts are sums of durations, so slices that touch may differ by rounding.
constexpr double touching_tolerance = 1e-12;

// Takes the slices in the schedule's order.
class piece_joiner {
public:
  void add(const cosched::slice &slice) {
    std::vector<cosched::task_index> tasks = {slice.first};
    if (slice.second)
      tasks.push_back(*slice.second);
    // Those that go on keep their lanes, and the others take what is left.
    lanes next;
    for (std::uint32_t lane = 0; lane < 2; ++lane)
      if (const auto last = running_[lane];
          last && touches(pieces[*last], slice) && std::erase(tasks, pieces[*last].task) > 0) {
        pieces[*last].end = slice.start + slice.duration;
        next[lane] = last;
      }
    for (const cosched::task_index task : tasks) {
      const std::uint32_t lane = next[0] ? 1 : 0;
      next[lane] = pieces.size();
      pieces.push_back({task, slice.gpu, lane, slice.start, slice.start + slice.duration});
    }
    // A task with no work interrupts nothing.
    if (slice.duration > 0)
      running_ = next;
  }

  std::vector<task_piece> pieces;

private:
  using lanes = std::array<std::optional<std::size_t>, 2>;

  static bool touches(const task_piece &piece, const cosched::slice &slice) {
    return piece.gpu == slice.gpu && slice.start - piece.end <= touching_tolerance * slice.start;
  }

  lanes running_;
};

} // namespace

cosched::schedule plan_checked(const cosched::method &method, const cosched::problem &given,
                               std::string_view source) {
  cosched::schedule made;
  try {
    made = method.plan(given);
  } catch (const std::length_error &refusal) {
    throw input_error(source, refusal.what());
  }
  if (const auto violation = cosched::find_violation(given, made))
    throw std::logic_error(
        fmt::format("plan_checked: the schedule of {} is not valid: {}", method.name, *violation));
  return made;
}

const cosched::method &cosched_method_named(std::string_view name) {
  if (const cosched::method *found = cosched::find_method(name))
    return *found;
  std::vector<std::string_view> names;
  for (const cosched::method &choice : cosched::methods())
    names.push_back(choice.name);
  throw input_error("--method", fmt::format("expected one of {}; found {}", fmt::join(names, ", "),
                                            excerpt(name)));
}

double total_work(const cosched::problem &given) {
  double sum = 0;
  for (const cosched::task &task : given.tasks)
    sum += task.time;
  return sum;
}

std::vector<task_piece> join_slices(const cosched::problem &given, const cosched::schedule &made) {
  piece_joiner joiner;
  for (const cosched::slice &slice : made.slices)
    joiner.add(slice);
  std::vector<std::size_t> counts(given.tasks.size());
  for (const task_piece &piece : joiner.pieces)
    ++counts[piece.task];
  for (task_piece &piece : joiner.pieces)
    piece.is_preempted = counts[piece.task] > 1;
  return std::move(joiner.pieces);
}

std::size_t count_preempted_tasks(const cosched::problem &given, const cosched::schedule &made) {
  std::set<cosched::task_index> tasks;
  for (const task_piece &piece : join_slices(given, made))
    if (piece.is_preempted)
      tasks.insert(piece.task);
  return tasks.size();
}

} // namespace earth
