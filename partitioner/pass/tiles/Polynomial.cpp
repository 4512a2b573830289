#include "tiles/Polynomial.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

#include <numeric>

using namespace llvm;

namespace earth::tiles {
namespace {

int64_t nearestQuotient(int64_t Dividend, int64_t Divisor) {
  const int64_t Rest = Dividend % Divisor;
  return Dividend / Divisor + (Rest > Divisor / 2) - (Rest < -(Divisor / 2));
}

} // namespace

Polynomial Polynomial::term(const Monomial &Symbols, int64_t Coefficient) {
  Polynomial Made;
  Made.add(Symbols, Coefficient);
  return Made;
}

void Polynomial::add(const Monomial &Symbols, int64_t Coefficient) {
  int64_t &Sum = Terms[Symbols];
  AddOverflow(Sum, Coefficient, Sum);
  if (Sum == 0)
    Terms.erase(Symbols);
}

size_t Polynomial::degree() const {
  size_t Highest = 0;
  for (const Monomial &Symbols : make_first_range(Terms))
    Highest = std::max(Highest, Symbols.size());
  return Highest;
}

std::optional<int64_t> Polynomial::asConstant() const {
  if (degree() > 0)
    return std::nullopt;
  return Terms.empty() ? 0 : Terms.begin()->second;
}

int64_t Polynomial::content() const {
  uint64_t Common = 0;
  for (const int64_t Coefficient : make_second_range(Terms))
    Common = std::gcd(Common, Coefficient < 0 ? -static_cast<uint64_t>(Coefficient) : Coefficient);
  return static_cast<int64_t>(Common > INT64_MAX ? Common / 2 : Common);
}

Polynomial Polynomial::termsWhere(function_ref<bool(const Monomial &)> Wanted) const {
  Polynomial Some = *this;
  std::erase_if(Some.Terms, [&](const auto &Term) { return !Wanted(Term.first); });
  return Some;
}

Polynomial Polynomial::factorOf(unsigned Symbol) const {
  Polynomial Factor;
  for (const auto &[Fixed, Coefficient] : Terms) {
    Monomial Symbols = Fixed;
    if (const auto Found = find(Symbols, Symbol); Found != Symbols.end()) {
      Symbols.erase(Found);
      Factor.add(Symbols, Coefficient);
    }
  }
  return Factor;
}

Polynomial Polynomial::operator+(const Polynomial &Other) const {
  Polynomial Sum = *this;
  for (const auto &[Symbols, Coefficient] : Other.Terms)
    Sum.add(Symbols, Coefficient);
  return Sum;
}

Polynomial Polynomial::operator*(const Polynomial &Other) const {
  Polynomial Product;
  for (const auto &[Left, LeftCoefficient] : Terms)
    for (const auto &[Right, RightCoefficient] : Other.Terms) {
      Monomial Symbols;
      std::ranges::merge(Left, Right, std::back_inserter(Symbols));
      int64_t Coefficient = 0;
      MulOverflow(LeftCoefficient, RightCoefficient, Coefficient);
      Product.add(Symbols, Coefficient);
    }
  return Product;
}

Polynomial Polynomial::quotient(const Polynomial &Divisor) const {
  const auto &[Leading, Scale] = *Divisor.Terms.rbegin();
  Polynomial Whole;
  // Each round takes one power of the leading symbol out of the rest.
  for (size_t Round = 0; Round < (Leading.empty() ? 1 : degree()); ++Round) {
    const Polynomial Rest = *this - Whole * Divisor;
    for (const auto &[Symbols, Coefficient] :
         std::map(Leading.empty() ? Rest.Terms : Rest.factorOf(Leading[0]).Terms))
      Whole.add(Symbols, nearestQuotient(Coefficient, Scale));
  }
  return Whole;
}

} // namespace earth::tiles
