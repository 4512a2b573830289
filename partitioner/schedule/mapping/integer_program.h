// A mixed-integer linear program. Cbc stays behind this header.
#pragma once

#include <chrono>
#include <vector>

namespace earth::mapping {

// A sum of multiples of variables, and a constant.
struct linear {
  linear(double value = 0) : constant(value) {} // NOLINT(google-explicit-constructor)

  linear &operator+=(const linear &other);
  [[nodiscard]] double value_at(const std::vector<double> &values) const;

  std::vector<std::pair<int, double>> terms;
  double constant;
};

linear operator*(double factor, linear sum);
inline linear operator+(linear first, const linear &second) { return first += second; }
inline linear operator-(linear first, const linear &second) { return first += -1 * second; }

class integer_program {
public:
  struct answer {
    // Of the best solution found; empty if none was.
    std::vector<double> values;
    // No solution is below this. It means nothing if the search is complete.
    double bound = 0;
    bool is_complete = false;
  };

  linear add_real(double least, double most);
  // Those of a lower rank are branched on first.
  linear add_binary(int rank);
  void require_at_least(const linear &greater, const linear &lesser);

  // `objective` is one variable, which is not negative. A solution has to beat the one before it by
  // `least_gain`.
  [[nodiscard]] answer minimise(const linear &objective, double least_gain,
                                std::chrono::steady_clock::time_point deadline) const;

private:
  std::vector<double> least_;
  std::vector<double> most_;
  std::vector<int> binaries_;
  std::vector<int> ranks_;
  // Each is at least zero, and names a variable once.
  std::vector<linear> rows_;
};

} // namespace earth::mapping
