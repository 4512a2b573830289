#include "tiles/Evaluator.h"

#include "tiles/Decline.h"

#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using earth::tiling::call;

namespace earth::tiles {
namespace {

constexpr size_t MostParameters = 12;
constexpr size_t HighestDegree = 3;
// With these, and symbols below 2^32, no affine value overflows 64 bits.
constexpr int64_t LargestCoefficient = int64_t{1} << 26;
constexpr int64_t LargestConstant = int64_t{1} << 33;
// Masks of this width are remainders, as in `t & 1`. Wider ones are assumed to change nothing.
constexpr unsigned WidestRemainder = 4;

unsigned widthOf(const SCEV *Of) {
  return Of->getType()->isIntegerTy() ? Of->getType()->getIntegerBitWidth() : 64;
}

bool isModest(const Polynomial &Of) {
  return Of.degree() <= HighestDegree && all_of(Of.terms(), [](const auto &Term) {
           const int64_t Largest = Term.first.empty() ? LargestConstant : LargestCoefficient;
           return -Largest <= Term.second && Term.second <= Largest;
         });
}

bool involvesAddress(const SCEV *Of) {
  return SCEVExprContains(Of, [](const SCEV *Part) { return Part->getType()->isPointerTy(); });
}

isl::set compareSigned(ICmpInst::Predicate Is, const isl::pw_aff &Left, const isl::pw_aff &Right) {
  if (ICmpInst::isEquality(Is))
    return Is == ICmpInst::ICMP_EQ ? Left.eq_set(Right) : Left.ne_set(Right);
  if (ICmpInst::isLT(Is) || ICmpInst::isLE(Is))
    return ICmpInst::isLT(Is) ? Left.lt_set(Right) : Left.le_set(Right);
  return ICmpInst::isGT(Is) ? Left.gt_set(Right) : Left.ge_set(Right);
}

} // namespace

Evaluator::Evaluator(const Loop &Nest, unsigned Depth, ScalarEvolution &Evolution, isl::ctx Context)
    : Nest(Nest), Evolution(Evolution), Space(isl::space::unit(Context).add_unnamed_tuple(Depth)),
      Context(isl::space::unit(Context).universe_set()) {
  for (unsigned Counter = 0; Counter < Depth; ++Counter)
    Symbols.push_back({tiling::coordinate(Space, Counter), true});
}

Polynomial Evaluator::parameter(const SCEV *Of) {
  const auto [Found, IsNew] = SymbolByParameter.try_emplace(Of, Symbols.size());
  if (IsNew) {
    if (Parameters.size() == MostParameters)
      decline("NotAffine", "its bounds and subscripts use too many variables");
    const std::string Name = "p" + std::to_string(Parameters.size());
    Symbols.push_back({Space.add_param(Name).param_aff_on_domain(Name), false});
    Parameters.push_back(Of);
    Context = Context.intersect(parametersWithin(LargestParameter));
  }
  return Polynomial::term({Found->second});
}

isl::set Evaluator::parametersWithin(int64_t Magnitude) const {
  isl::set Within = Space.universe_set();
  for (const SCEV *Each : Parameters) {
    const isl::pw_aff &Value = valueOf(SymbolByParameter.lookup(Each));
    Within = Within.intersect(Value.le_set(tiling::constant(Space, Magnitude)))
                 .intersect(Value.ge_set(tiling::constant(Space, -Magnitude)));
  }
  return Within.params();
}

Polynomial Evaluator::symbolFor(const isl::pw_aff &Value, Bounds &Needs) {
  const auto Same = find_if(Symbols, [&](const Symbol &Old) {
    return isl_pw_aff_plain_is_equal(Old.Value.get(), Value.get()) == isl_bool_true;
  });
  const Polynomial Made = Polynomial::term({static_cast<unsigned>(Same - Symbols.begin())});
  if (Same == Symbols.end())
    Symbols.push_back({Value, isl_pw_aff_involves_dims(Value.get(), isl_dim_in, 0,
                                                       Value.domain().tuple_dim()) != 0});
  Needs.push_back({Made, -LargestParameter, LargestParameter});
  return Made;
}

bool Evaluator::isFixed(const Polynomial::Monomial &Of) const {
  return none_of(Of, [&](unsigned Symbol) { return varies(Symbol); });
}

bool Evaluator::isLinear(const Polynomial &Of) const {
  return isModest(Of) && all_of(Of.terms(), [&](const auto &Term) {
           return count_if(Term.first, [&](unsigned Symbol) { return varies(Symbol); }) <= 1;
         });
}

std::optional<isl::pw_aff> Evaluator::asAffine(const Polynomial &Of) const {
  if (Of.degree() > 1 || !isModest(Of))
    return std::nullopt;
  isl::pw_aff Sum = tiling::constant(Space, 0);
  for (const auto &[Factors, Coefficient] : Of.terms())
    Sum = Factors.empty() ? Sum.add_constant(Coefficient)
                          : Sum.add(valueOf(Factors[0]).scale(Coefficient));
  return Sum;
}

std::optional<Polynomial> Evaluator::evaluate(const SCEV *Of, const Loop *Scope, Bounds &Needs) {
  return expand(Evolution.getSCEVAtScope(Of, Scope), Scope, Needs);
}

// The integer's own value, signed or not.
std::optional<Polynomial> Evaluator::exactly(const SCEV *Of, bool IsSigned, const Loop *Scope,
                                             Bounds &Needs) {
  const unsigned Width = widthOf(Of);
  std::optional<Polynomial> Found = expand(Of, Scope, Needs);
  if (!Found || !isLinear(*Found))
    return std::nullopt;
  if (const std::optional<int64_t> Known = Found->asConstant(); Known && !IsSigned && *Known < 0)
    return Width <= 32 ? std::optional(Polynomial(*Known + (int64_t{1} << Width))) : std::nullopt;
  if (const auto Affine = Width <= WidestRemainder ? asAffine(*Found) : std::nullopt) {
    const int64_t Half = IsSigned ? int64_t{1} << (Width - 1) : 0;
    return symbolFor(Affine->add_constant(Half).mod(int64_t{1} << Width), Needs) - Half;
  }
  if (!IsSigned)
    Needs.push_back({*Found, 0, static_cast<int64_t>(maxUIntN(std::min(Width, 63U)))});
  else if (Width < 64 || Found->degree() > 1)
    Needs.push_back({*Found, minIntN(Width), maxIntN(Width)});
  return Found;
}

std::optional<isl::pw_aff> Evaluator::affinely(const SCEV *Of, bool IsSigned, const Loop *Scope,
                                               Bounds &Needs) {
  const std::optional<Polynomial> Found = exactly(Of, IsSigned, Scope, Needs);
  return Found ? asAffine(*Found) : std::nullopt;
}

std::optional<Polynomial> Evaluator::expand(const SCEV *Of, const Loop *Scope, Bounds &Needs) {
  if (!Of->getType()->isIntegerTy() || widthOf(Of) > 64)
    return std::nullopt;
  if (const auto *Known = dyn_cast<SCEVConstant>(Of))
    return Known->getAPInt().getSExtValue();
  if (Evolution.isLoopInvariant(Of, &Nest) &&
      (isa<SCEVUnknown, SCEVUDivExpr, SCEVSequentialMinMaxExpr>(Of) || involvesAddress(Of)) &&
      !isa<SCEVMulExpr>(Of))
    return parameter(Of);
  if (const auto *Opaque = dyn_cast<SCEVUnknown>(Of))
    return expandOpaque(Opaque->getValue(), Scope, Needs);
  if (isa<SCEVTruncateExpr>(Of))
    return expand(Of->operands()[0], Scope, Needs);
  if (isa<SCEVSignExtendExpr, SCEVZeroExtendExpr>(Of))
    return exactly(Of->operands()[0], isa<SCEVSignExtendExpr>(Of), Scope, Needs);
  if (isa<SCEVMinMaxExpr, SCEVUDivExpr>(Of))
    return expandExtreme(Of, Scope, Needs);
  const auto *Recurrence = dyn_cast<SCEVAddRecExpr>(Of);
  if (Recurrence ? !Recurrence->isAffine() || !Recurrence->getLoop()->contains(Scope)
                 : !isa<SCEVAddExpr, SCEVMulExpr>(Of))
    return std::nullopt;
  std::optional<Polynomial> Whole;
  for (const SCEV *Operand : Of->operands()) {
    std::optional<Polynomial> Part = expand(Operand, Scope, Needs);
    if (!Part || (Whole && Whole->degree() + Part->degree() > 2 * HighestDegree))
      return std::nullopt;
    if (Whole && Recurrence)
      Part = *Part * Polynomial::term({Recurrence->getLoop()->getLoopDepth() - 1});
    Whole = !Whole ? *Part : isa<SCEVMulExpr>(Of) ? *Whole * *Part : *Whole + *Part;
  }
  return Whole;
}

// A minimum, a maximum or an unsigned quotient.
std::optional<Polynomial> Evaluator::expandExtreme(const SCEV *Of, const Loop *Scope,
                                                   Bounds &Needs) {
  if (isa<SCEVUDivExpr>(Of) &&
      (!isa<SCEVConstant>(Of->operands()[1]) || Of->operands()[1]->isZero()))
    return std::nullopt;
  std::optional<isl::pw_aff> Whole;
  for (const SCEV *Operand : Of->operands()) {
    const auto Part = affinely(Operand, isa<SCEVSMinExpr, SCEVSMaxExpr>(Of), Scope, Needs);
    if (!Part)
      return std::nullopt;
    Whole = !Whole                                ? *Part
            : isa<SCEVUDivExpr>(Of)               ? Whole->div(*Part).floor()
            : isa<SCEVSMinExpr, SCEVUMinExpr>(Of) ? Whole->min(*Part)
                                                  : Whole->max(*Part);
  }
  return Whole ? std::optional(symbolFor(*Whole, Needs)) : std::nullopt;
}

// What ScalarEvolution does not follow.
std::optional<Polynomial> Evaluator::expandOpaque(Value *Of, const Loop *Scope, Bounds &Needs) {
  Value *Operand = nullptr;
  const APInt *By = nullptr;
  const auto FormOf = [&](Value *V) { return Evolution.getSCEVAtScope(V, Scope); };
  if (match(Of, m_Freeze(m_Value(Operand))))
    return expand(FormOf(Operand), Scope, Needs);
  if (match(Of, m_AShr(m_Value(Operand), m_APInt(By))) && By->ult(widthOf(FormOf(Of)) - 1)) {
    const unsigned Left = widthOf(FormOf(Of)) - By->getZExtValue();
    const int64_t Divisor = int64_t{1} << By->getZExtValue();
    const std::optional<Polynomial> Shifted = expand(FormOf(Operand), Scope, Needs);
    if (Shifted && Shifted->content() % Divisor == 0 && isLinear(Shifted->quotient(Divisor)))
      return Needs.emplace_back(Bound{Shifted->quotient(Divisor), minIntN(Left), maxIntN(Left)}).Of;
    const auto Dividend = affinely(FormOf(Operand), true, Scope, Needs);
    return Dividend ? std::optional(symbolFor(Dividend->scale_down(Divisor).floor(), Needs))
                    : std::nullopt;
  }
  const bool IsRemainder = match(Of, m_SRem(m_Value(Operand), m_APInt(By)));
  if (!(IsRemainder || match(Of, m_SDiv(m_Value(Operand), m_APInt(By)))) ||
      !By->isStrictlyPositive() || By->sgt(LargestCoefficient))
    return std::nullopt;
  const auto Dividend = affinely(FormOf(Operand), true, Scope, Needs);
  if (!Dividend)
    return std::nullopt;
  const isl::aff Divisor = tiling::constant(Space, By->getSExtValue());
  return symbolFor(IsRemainder ? Dividend->tdiv_r(Divisor) : Dividend->tdiv_q(Divisor), Needs);
}

std::optional<isl::set> Evaluator::compare(const ICmpInst &Test, const Loop *Scope, Bounds &Needs) {
  if (!Evolution.isSCEVable(Test.getOperand(0)->getType()))
    return std::nullopt;
  const SCEV *Left = Evolution.getSCEVAtScope(Test.getOperand(0), Scope);
  const SCEV *Right = Evolution.getSCEVAtScope(Test.getOperand(1), Scope);
  ICmpInst::Predicate Is = Test.getPredicate();
  if (Left->getType()->isPointerTy()) {
    Left = Evolution.getMinusSCEV(Left, Right);
    if (!Test.isEquality() || isa<SCEVCouldNotCompute>(Left))
      return std::nullopt;
    Right = Evolution.getZero(Left->getType());
  }
  if (Evolution.isLoopInvariant(Left, &Nest)) {
    std::swap(Left, Right);
    Is = ICmpInst::getSwappedPredicate(Is);
  }
  const auto First = affinely(Left, true, Scope, Needs);
  const auto Second = First ? affinely(Right, true, Scope, Needs) : std::nullopt;
  if (!First || !Second)
    return std::nullopt;
  if (!Test.isUnsigned())
    return compareSigned(Is, *First, *Second);
  // A test of a range leaves the first negative on purpose. The second is so only if it is a
  // constant.
  const bool IsBelow = ICmpInst::isLT(Is) || ICmpInst::isLE(Is);
  const bool IsSecondLarge = isa<SCEVConstant>(Right) && Evolution.isKnownNegative(Right);
  if (!IsSecondLarge && !exactly(Right, false, Scope, Needs))
    return std::nullopt;
  const isl::set Large = First->lt_set(tiling::constant(Space, 0));
  const isl::set SameSign = IsSecondLarge ? Large : Large.complement();
  const isl::set Plain = compareSigned(Is, *First, *Second).intersect(SameSign);
  return IsBelow == IsSecondLarge ? Plain.unite(SameSign.complement()) : Plain;
}

Outcomes Evaluator::decide(Value *Condition, const Loop *Scope, Bounds &Needs) {
  Value *Left = nullptr;
  Value *Right = nullptr;
  if (match(Condition, m_Freeze(m_Value(Left))))
    return decide(Left, Scope, Needs);
  if (match(Condition, m_Not(m_Value(Left)))) {
    const Outcomes Inner = decide(Left, Scope, Needs);
    return {Inner.Fails, Inner.Holds, Inner.IsExact};
  }
  const bool IsAnd = match(Condition, m_LogicalAnd(m_Value(Left), m_Value(Right)));
  if (IsAnd || match(Condition, m_LogicalOr(m_Value(Left), m_Value(Right)))) {
    const Outcomes One = decide(Left, Scope, Needs);
    const Outcomes Other = decide(Right, Scope, Needs);
    return {IsAnd ? One.Holds.intersect(Other.Holds) : One.Holds.unite(Other.Holds),
            IsAnd ? One.Fails.unite(Other.Fails) : One.Fails.intersect(Other.Fails),
            One.IsExact && Other.IsExact};
  }
  Bounds Own;
  const auto *Test = dyn_cast<ICmpInst>(Condition);
  std::optional<isl::set> Holds = Test ? compare(*Test, Scope, Own) : std::nullopt;
  if (!Holds) {
    Own.clear();
    const SCEV *Form = Nest.isLoopInvariant(Condition) && !isa<Constant>(Condition)
                           ? Evolution.getUnknown(Condition)
                           : Evolution.getSCEVAtScope(Condition, Scope);
    const std::optional<Polynomial> Bit = expand(Form, Scope, Own);
    if (const std::optional<isl::pw_aff> Value = Bit ? asAffine(*Bit) : std::nullopt)
      Holds = (isa<SCEVUnknown>(Form) && Nest.isLoopInvariant(Condition) ? *Value : Value->mod(2))
                  .ne_set(tiling::constant(Space, 0));
  }
  if (!Holds)
    return {Space.universe_set(), Space.universe_set(), false};
  append_range(Needs, Own);
  return {*Holds, Holds->complement(), true};
}

void Evaluator::assume(const isl::set &Parameters) {
  Context = Context.intersect(Parameters).coalesce();
  if (Context.is_empty())
    decline("Wraps", "its bounds or subscripts wrap around");
}

Span Evaluator::spanOf(const Polynomial &Factor, const isl::set &Values) const {
  const isl::set Known = Values.intersect_params(Context.unshifted_simple_hull());
  const auto Simplified = [&](const isl::pw_aff &End) { return End.gist(Context).coalesce(); };
  return {Factor, Simplified(call(isl_set_dim_min, Known, 0)),
          Simplified(call(isl_set_dim_max, Known, 0))};
}

// Grouping by factors is exact for triangles, and grouping by counters for rows such as `n - 1`.
ProductBound Evaluator::estimate(const Bound &Need, const isl::set &Where) const {
  std::map<Polynomial::Monomial, Polynomial> ByFactor;
  std::map<Polynomial::Monomial, Polynomial> ByCounter;
  for (const auto &[Factors, Coefficient] : Need.Of.terms()) {
    Polynomial::Monomial Fixed;
    Polynomial::Monomial Varying;
    for (const unsigned Symbol : Factors)
      (varies(Symbol) ? Varying : Fixed).push_back(Symbol);
    ByFactor[Fixed] = ByFactor[Fixed] + Polynomial::term(Varying, Coefficient);
    ByCounter[Varying] = ByCounter[Varying] + Polynomial::term(Fixed, Coefficient);
  }
  const auto Spanning = [&](const Polynomial &Factor, const Polynomial &Varying) {
    return spanOf(Factor, Where.apply(asAffine(Varying).value().as_map()));
  };
  ProductBound Made{{{}, {}}, Need.Least, Need.Most};
  for (const auto &[Fixed, Varying] : ByFactor)
    Made.Estimates[0].push_back(Spanning(Polynomial::term(Fixed), Varying));
  for (const auto &[Varying, Fixed] : ByCounter)
    Made.Estimates[1].push_back(Spanning(Fixed, Polynomial::term(Varying)));
  return Made;
}

void Evaluator::assume(const Bounds &Needs, const isl::set &Where) {
  for (const Bound &Need : Needs) {
    const auto IsSame = [&](const std::pair<Bound, isl::set> &Old) {
      return Old.first.Of == Need.Of && Old.first.Least >= Need.Least &&
             Old.first.Most <= Need.Most && Where.is_subset(Old.second);
    };
    if (any_of(Assumed, IsSame) || Where.intersect_params(Context).is_empty())
      continue;
    Assumed.emplace_back(Need, Where);
    const std::optional<isl::pw_aff> Value = asAffine(Need.Of);
    if (!Value) {
      Products.push_back(estimate(Need, Where));
      continue;
    }
    const isl::set Outside = Value->lt_set(tiling::constant(Space, Need.Least))
                                 .unite(Value->gt_set(tiling::constant(Space, Need.Most)));
    if (const isl::set Wrong = Outside.intersect(Where).intersect_params(Context);
        !Wrong.is_empty())
      assume(Context.subtract(Wrong.params()));
  }
}

} // namespace earth::tiles
