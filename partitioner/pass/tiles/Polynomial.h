// Polynomials in numbered symbols. Coefficients wrap at 64 bits, as the program's integers do.
#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

namespace earth::tiles {

class Polynomial {
public:
  using Monomial = std::vector<unsigned>; // Sorted. It is empty for the constant term.

  Polynomial(int64_t Constant = 0) { add({}, Constant); }
  static Polynomial term(const Monomial &Symbols, int64_t Coefficient = 1);

  const std::map<Monomial, int64_t> &terms() const { return Terms; }
  size_t degree() const;
  std::optional<int64_t> asConstant() const;
  // The greatest common divisor of the coefficients, or 0.
  int64_t content() const;
  Polynomial termsWhere(llvm::function_ref<bool(const Monomial &)> Wanted) const;
  // What multiplies one power of the symbol.
  Polynomial factorOf(unsigned Symbol) const;

  Polynomial operator+(const Polynomial &Other) const;
  Polynomial operator-(const Polynomial &Other) const { return *this + Other * -1; }
  Polynomial operator*(const Polynomial &Other) const;
  bool operator==(const Polynomial &) const = default;

  // By a polynomial of degree 0 or 1, so as to leave a small remainder, which may be negative.
  Polynomial quotient(const Polynomial &Divisor) const;

private:
  void add(const Monomial &Symbols, int64_t Coefficient);

  std::map<Monomial, int64_t> Terms; // None is 0.
};

} // namespace earth::tiles
