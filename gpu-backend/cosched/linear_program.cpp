// The linear program of Bentes and Eyraud-Dubois, "Algorithms for Co-scheduling of Kernels on
// GPUs", with a row for each kind in place of each task. docs/cosched-algorithms.md shows that the
// optimum is the same. Columns are generated:
//  1. Start with each kind alone, and beside itself.
//  2. Solve by the primal simplex method, which ends at a vertex.
//  3. Add each kind's partner of the best reduced cost, and go back to 2 if there was any.
// With k kinds a round prices k * k pairs. The number of tasks matters only to the grouping.
#include "cosched/linear_program.h"

#include "cosched/sort_by.h"

#include <ClpSimplex.hpp>

#include <algorithm>
#include <map>
#include <set>
#include <stdexcept>

namespace earth::cosched {
namespace {

// Clp's tolerances are absolute, so the largest group's work is scaled to this.
constexpr double scaled_work = 1e3;
constexpr double tolerance = 1e-10;

class kind_program {
public:
  kind_program(const speed_table &speeds, const std::vector<kind_group> &groups, work_done rule)
      : speeds_(speeds), groups_(groups),
        largest_(std::ranges::max_element(groups, {}, &kind_group::work)->work) {
    model_.setLogLevel(0);
    model_.scaling(0);
    model_.setPrimalTolerance(tolerance);
    model_.setDualTolerance(tolerance);
    model_.resize(static_cast<int>(groups.size()), 0);
    std::vector<group_time> first_columns;
    for (std::uint32_t row = 0; row < groups.size(); ++row) {
      const double work = scaled(groups[row].work);
      model_.setRowBounds(static_cast<int>(row), work,
                          rule == work_done::exactly ? work : COIN_DBL_MAX);
      first_columns.push_back({row});
      if (groups[row].work_beside_itself > 0 && gains(row, row))
        first_columns.push_back({row, row});
    }
    add_columns(first_columns);
  }

  program_solution solve() {
    do {
      model_.primal();
      if (!model_.isProvenOptimal())
        throw std::length_error("the speeds are too far apart for the linear program");
    } while (add_columns(find_better_pairs()));
    return read_solution();
  }

private:
  [[nodiscard]] double scaled(double work) const { return work / largest_ * scaled_work; }
  [[nodiscard]] double speed(std::uint32_t row, std::uint32_t beside) const {
    return speeds_.of(groups_[row].kind, groups_[beside].kind);
  }
  // Any other pair does no better than its two tasks in turn.
  [[nodiscard]] bool gains(std::uint32_t left, std::uint32_t right) const {
    return speeds_.can_share(groups_[left].kind, groups_[right].kind) &&
           speed(left, right) + speed(right, left) > 1;
  }

  bool add_columns(const std::vector<group_time> &added) {
    if (added.empty())
      return false;
    std::vector<CoinBigIndex> starts{0};
    std::vector<int> rows;
    std::vector<double> rates;
    std::vector<double> most(added.size(), COIN_DBL_MAX);
    for (const auto &[first, second, duration] : added) {
      rows.push_back(static_cast<int>(first));
      if (!second) {
        rates.push_back(1);
      } else if (second == first) {
        rates.push_back(2 * speed(first, first));
        most[starts.size() - 1] =
            std::min(COIN_DBL_MAX, scaled(groups_[first].work_beside_itself) / speed(first, first));
      } else {
        rows.push_back(static_cast<int>(*second));
        rates.insert(rates.end(), {speed(first, *second), speed(*second, first)});
      }
      starts.push_back(static_cast<CoinBigIndex>(rows.size()));
    }
    const std::vector<double> least(added.size(), 0);
    const std::vector<double> costs(added.size(), 1);
    model_.addColumns(static_cast<int>(added.size()), least.data(), most.data(), costs.data(),
                      starts.data(), rows.data(), rates.data());
    columns_.insert(columns_.end(), added.begin(), added.end());
    return true;
  }

  std::vector<group_time> find_better_pairs() {
    const double *prices = model_.dualRowSolution();
    const auto count = static_cast<std::uint32_t>(groups_.size());
    std::vector<group_time> found;
    for (std::uint32_t row = 0; row < count; ++row) {
      double best_worth = 1 + tolerance;
      std::optional<std::uint32_t> best;
      // Each row looks from its own place on, or ties would send them all to one partner.
      for (std::uint32_t offset = 1; offset < count; ++offset) {
        const std::uint32_t other = (row + offset) % count;
        const double worth = prices[row] * speed(row, other) + prices[other] * speed(other, row);
        if (worth > best_worth && gains(row, other) && !pairs_.contains(std::minmax(row, other))) {
          best_worth = worth;
          best = other;
        }
      }
      if (best) {
        pairs_.insert(std::minmax(row, *best));
        found.push_back({row, best});
      }
    }
    return found;
  }

  program_solution read_solution() {
    program_solution solution;
    solution.prices.assign(model_.dualRowSolution(), model_.dualRowSolution() + groups_.size());
    for (int index = 0; index < model_.numberColumns(); ++index) {
      const double value = model_.primalColumnSolution()[index];
      if (value <= tolerance / 100 || model_.getColumnStatus(index) == ClpSimplex::atLowerBound)
        continue;
      group_time &time = solution.times.emplace_back(columns_[static_cast<std::size_t>(index)]);
      time.duration = value / scaled_work * largest_;
      solution.makespan += time.duration;
    }
    return solution;
  }

  const speed_table &speeds_;
  const std::vector<kind_group> &groups_;
  double largest_;
  ClpSimplex model_;
  std::vector<group_time> columns_;
  std::set<std::pair<std::uint32_t, std::uint32_t>> pairs_;
};

} // namespace

std::vector<kind_group> group_by_kind(const std::vector<task> &tasks) {
  std::map<kind_index, std::vector<task_index>> members;
  for (task_index index = 0; index < tasks.size(); ++index)
    if (tasks[index].time > 0)
      members[tasks[index].kind].push_back(index);
  std::vector<kind_group> groups;
  for (auto &[kind, indices] : members) {
    sort_by(indices, [&](task_index index) { return -tasks[index].time; });
    double others = 0;
    for (std::size_t at = indices.size() - 1; at > 0; --at)
      others += tasks[indices[at]].time;
    const double work = others + tasks[indices.front()].time;
    groups.push_back({kind, std::move(indices), work, others});
  }
  return groups;
}

program_solution solve_program(const speed_table &speeds, const std::vector<kind_group> &groups,
                               work_done rule) {
  return groups.empty() ? program_solution{} : kind_program(speeds, groups, rule).solve();
}

} // namespace earth::cosched
