// Reads a nest's integers as polynomials in its counters and *parameters*, the values that are
// fixed while it runs.
//
// A polynomial equals its integer modulo 2 to the width, whatever flags the optimiser has left.
// Only where the integer is widened, divided or compared must the polynomial itself lie in range.
// Such a *bound* becomes an assumption on the parameters, which is tested before the tiles run.
#pragma once

#include "tiles/Polynomial.h"
#include "tiling/integer_sets.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"

namespace earth::tiles {

// No parameter or counter is larger than this.
constexpr int64_t LargestParameter = int64_t{1} << 31;

struct Bound {
  Polynomial Of;
  int64_t Least;
  int64_t Most;
};
using Bounds = std::vector<Bound>;

// A factor that is fixed, times something that varies between two functions of the parameters.
struct Span {
  Polynomial Factor;
  isl::pw_aff Least;
  isl::pw_aff Most;
};

// A bound that isl cannot decide. Each of the `Estimates` is a sum that covers the polynomial.
struct ProductBound {
  std::vector<std::vector<Span>> Estimates;
  int64_t Least;
  int64_t Most;
};

// The iterations in which a condition may hold, and may fail.
struct Outcomes {
  isl::set Holds;
  isl::set Fails;
  bool IsExact = false;
};

class Evaluator {
public:
  Evaluator(const llvm::Loop &Nest, unsigned Depth, llvm::ScalarEvolution &Evolution,
            isl::ctx Context);

  const isl::space &space() const { return Space; }
  llvm::ScalarEvolution &evolution() const { return Evolution; }

  // As seen from inside `Scope`. These add to `Needs` what the answer relies on.
  std::optional<Polynomial> evaluate(const llvm::SCEV *Of, const llvm::Loop *Scope, Bounds &Needs);
  Outcomes decide(llvm::Value *Condition, const llvm::Loop *Scope, Bounds &Needs);

  std::optional<isl::pw_aff> asAffine(const Polynomial &Of) const;
  const isl::pw_aff &valueOf(unsigned Symbol) const { return Symbols[Symbol].Value; }
  bool varies(unsigned Symbol) const { return Symbols[Symbol].Varies; }
  bool isFixed(const Polynomial::Monomial &Of) const;
  // Its terms that vary, as a function of the counters, must each have one such symbol.
  bool isLinear(const Polynomial &Of) const;

  // Those of the parameters for which the model holds.
  const isl::set &context() const { return Context; }
  void assume(const isl::set &Parameters);
  void assume(const Bounds &Needs, const isl::set &Where);
  llvm::ArrayRef<ProductBound> productBounds() const { return Products; }

  // isl knows the nth as "pn".
  llvm::ArrayRef<const llvm::SCEV *> parameters() const { return Parameters; }
  isl::set parametersWithin(int64_t Magnitude) const;

  Span spanOf(const Polynomial &Factor, const isl::set &Values) const;

private:
  struct Symbol {
    isl::pw_aff Value;
    bool Varies;
  };

  Polynomial parameter(const llvm::SCEV *Of);
  Polynomial symbolFor(const isl::pw_aff &Value, Bounds &Needs);
  std::optional<Polynomial> expand(const llvm::SCEV *Of, const llvm::Loop *Scope, Bounds &Needs);
  std::optional<Polynomial> expandOpaque(llvm::Value *Of, const llvm::Loop *Scope, Bounds &Needs);
  std::optional<Polynomial> expandExtreme(const llvm::SCEV *Of, const llvm::Loop *Scope,
                                          Bounds &Needs);
  std::optional<Polynomial> exactly(const llvm::SCEV *Of, bool IsSigned, const llvm::Loop *Scope,
                                    Bounds &Needs);
  std::optional<isl::pw_aff> affinely(const llvm::SCEV *Of, bool IsSigned, const llvm::Loop *Scope,
                                      Bounds &Needs);
  std::optional<isl::set> compare(const llvm::ICmpInst &Test, const llvm::Loop *Scope,
                                  Bounds &Needs);
  ProductBound estimate(const Bound &Need, const isl::set &Where) const;

  const llvm::Loop &Nest;
  llvm::ScalarEvolution &Evolution;
  isl::space Space;
  isl::set Context;
  std::vector<Symbol> Symbols; // The counters come first.
  std::vector<const llvm::SCEV *> Parameters;
  llvm::DenseMap<const llvm::SCEV *, unsigned> SymbolByParameter;
  std::vector<ProductBound> Products;
  std::vector<std::pair<Bound, isl::set>> Assumed;
};

} // namespace earth::tiles
