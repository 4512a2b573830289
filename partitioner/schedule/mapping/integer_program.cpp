#include "schedule/mapping/integer_program.h"

#include <CbcEventHandler.hpp>
#include <CbcModel.hpp>
#include <ClpEventHandler.hpp>
#include <OsiClpSolverInterface.hpp>
#include <map>

namespace earth::mapping {
namespace {

using std::chrono::steady_clock;

struct progress {
  steady_clock::time_point deadline;
  double bound = 0;

  [[nodiscard]] bool is_late() const { return steady_clock::now() >= deadline; }
};

// Cbc looks at the clock only between nodes, and one linear program can take longer than the limit.
class simplex_watch : public ClpEventHandler {
public:
  explicit simplex_watch(const progress &state) : state_(&state) {}

  int event(Event which) override {
    constexpr int stop = 0;
    constexpr int go_on = -1;
    return which == endOfIteration && state_->is_late() ? stop : go_on;
  }
  [[nodiscard]] ClpEventHandler *clone() const override { return new simplex_watch(*this); }

private:
  const progress *state_;
};

// Cbc may take a linear program that was cut short for an infeasible one, so only the bounds that
// it gave before the deadline count.
class search_watch : public CbcEventHandler {
public:
  explicit search_watch(progress &state) : state_(&state) {}

  using CbcEventHandler::event;
  CbcAction event(CbcEvent which) override {
    if (state_->is_late())
      return which == node || which == treeStatus ? stop : noAction;
    if (which == treeStatus)
      state_->bound = std::max(state_->bound, model_->getBestPossibleObjValue());
    return noAction;
  }
  [[nodiscard]] CbcEventHandler *clone() const override { return new search_watch(*this); }

private:
  progress *state_;
};

CoinPackedMatrix pack_rows(const std::vector<linear> &rows, std::size_t variables) {
  std::vector<int> row_of;
  std::vector<int> column_of;
  std::vector<double> factors;
  for (std::size_t row = 0; row < rows.size(); ++row)
    for (const auto &[variable, factor] : rows[row].terms) {
      row_of.push_back(static_cast<int>(row));
      column_of.push_back(variable);
      factors.push_back(factor);
    }
  CoinPackedMatrix matrix(true, row_of.data(), column_of.data(), factors.data(),
                          static_cast<int>(factors.size()));
  matrix.setDimensions(static_cast<int>(rows.size()), static_cast<int>(variables));
  return matrix;
}

} // namespace

linear &linear::operator+=(const linear &other) {
  terms.insert(terms.end(), other.terms.begin(), other.terms.end());
  constant += other.constant;
  return *this;
}

double linear::value_at(const std::vector<double> &values) const {
  double sum = constant;
  for (const auto &[variable, factor] : terms)
    sum += factor * values[variable];
  return sum;
}

linear operator*(double factor, linear sum) {
  for (auto &term : sum.terms)
    term.second *= factor;
  sum.constant *= factor;
  return sum;
}

linear integer_program::add_real(double least, double most) {
  linear variable;
  variable.terms.emplace_back(static_cast<int>(least_.size()), 1);
  least_.push_back(least);
  most_.push_back(most);
  return variable;
}

linear integer_program::add_binary(int rank) {
  binaries_.push_back(static_cast<int>(least_.size()));
  ranks_.push_back(rank);
  return add_real(0, 1);
}

void integer_program::require_at_least(const linear &greater, const linear &lesser) {
  linear row = greater - lesser;
  std::map<int, double> factors;
  for (const auto &[variable, factor] : row.terms)
    factors[variable] += factor;
  std::erase_if(factors, [](const auto &term) { return std::abs(term.second) < 1e-9; });
  row.terms.assign(factors.begin(), factors.end());
  rows_.push_back(std::move(row));
}

integer_program::answer integer_program::minimise(const linear &objective, double least_gain,
                                                  steady_clock::time_point deadline) const {
  std::vector<double> costs(least_.size());
  costs[objective.terms.front().first] = 1;
  std::vector<double> floors;
  floors.reserve(rows_.size());
  for (const linear &row : rows_)
    floors.push_back(-row.constant);
  progress state{deadline};
  const simplex_watch on_iteration(state);
  const search_watch on_node(state);

  OsiClpSolverInterface solver;
  solver.messageHandler()->setLogLevel(0);
  solver.loadProblem(pack_rows(rows_, least_.size()), least_.data(), most_.data(), costs.data(),
                     floors.data(), nullptr);
  solver.setInteger(binaries_.data(), static_cast<int>(binaries_.size()));
  solver.getModelPtr()->passInEventHandler(&on_iteration);
  // The dual simplex: initialSolve() would put in a handler for SIGINT.
  solver.resolve();
  if (state.is_late())
    return {};
  if (solver.isProvenPrimalInfeasible())
    return {.values = {}, .is_complete = true};
  state.bound = solver.isProvenOptimal() ? solver.getObjValue() : 0;

  CbcModel model(solver);
  model.setLogLevel(0);
  model.passInEventHandler(&on_node);
  model.setIntegerTolerance(1e-7);
  model.setCutoffIncrement(least_gain);
  model.findIntegers(true);
  model.passInPriorities(ranks_.data(), false);
  model.branchAndBound();

  answer found{.values = {}, .bound = state.bound};
  found.is_complete = !state.is_late() && model.status() == 0;
  if (const double *values = model.bestSolution())
    found.values.assign(values, values + least_.size());
  return found;
}

} // namespace earth::mapping
