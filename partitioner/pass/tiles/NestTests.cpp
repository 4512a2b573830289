// Sums of products are worked out in 128 bits, where nothing that passes the tests can overflow.
#include "tiles/NestTests.h"

#include "Compat.h"
#include "earth/abi.h"
#include "emit/Frame.h"
#include "tiles/AstEmitter.h"

#include "llvm/Analysis/ScalarEvolutionExpressions.h"

using namespace llvm;
using earth::tiling::call;

namespace earth::tiles {
namespace {

static_assert(sizeof(earth_extent) == 48);

constexpr int64_t LargestSubscript = int64_t{1} << 33;
constexpr int64_t LargestOffset = int64_t{1} << 56;

struct Interval {
  Value *Least;
  Value *Most;
};

// The nest may divide only behind a test, but its parameters are all worked out before it.
struct DivisorGuard : SCEVRewriteVisitor<DivisorGuard> {
  DivisorGuard(ScalarEvolution &Evolution, IRBuilder<> &Builder)
      : SCEVRewriteVisitor(Evolution), Builder(Builder) {}

  const SCEV *visitUDivExpr(const SCEVUDivExpr *Quotient) {
    const SCEV *Divisor = visit(Quotient->getRHS());
    if (!isa<SCEVConstant>(Divisor)) {
      Value *Any =
          ScevExpander(SE, "divisor").expandCodeFor(Divisor, nullptr, &*Builder.GetInsertPoint());
      Divisor = SE.getUMaxExpr(SE.getUnknown(Builder.CreateFreeze(Any)), SE.getOne(Any->getType()));
    }
    return SE.getUDivExpr(visit(Quotient->getLHS()), Divisor);
  }

  IRBuilder<> &Builder;
};

class TestEmitter {
public:
  TestEmitter(Instruction &Start, const NestModel &Model)
      : Builder(&Start), Model(Model), Values(Model.Values), Ast(Builder, /*IsTested=*/false),
        Small(Values.parametersWithin(LargestParameter)), Holds(Builder.getTrue()) {}

  NestTests run() {
    NestTests Made;
    for (const SCEV *Each : Values.parameters()) {
      const SCEV *Safe = DivisorGuard(Values.evolution(), Builder).visit(Each);
      Value *Own = ScevExpander(Values.evolution(), "parameter")
                       .expandCodeFor(Safe, nullptr, &*Builder.GetInsertPoint());
      Made.Parameters.push_back(
          Builder.CreateSExt(Builder.CreateFreeze(Own), Builder.getInt64Ty()));
      requireWithin(Made.Parameters.back(), -LargestParameter, LargestParameter);
    }
    Ast.define("p", Made.Parameters);
    require(Ast.condition(isl::ast_build::from_context(Small).expr_from(Values.context())));
    for (const ProductBound &Each : Values.productBounds())
      test(Each);
    for (const Array &Each : Model.Memory.all())
      addExtent(Each);
    for (const FixedBytes &Each : Model.Memory.others())
      Extents.push_back({Each.Base, Builder.getInt64(Each.Begin), Builder.getInt64(Each.End),
                         Builder.getInt64(0), Builder.getInt64(0),
                         Builder.getInt64(Each.IsWritten)});
    Made.Extents = storeExtents();
    Made.ExtentCount = Extents.size();
    Made.Holds = Holds;
    return Made;
  }

private:
  void require(Value *Condition) { Holds = Builder.CreateAnd(Condition, Holds); }

  Value *isWithin(const Interval &Of, int64_t Least, int64_t Most) {
    Type *As = Of.Least->getType();
    Value *IsAbove = Builder.CreateICmpSGE(Of.Least, ConstantInt::getSigned(As, Least));
    return Builder.CreateAnd(IsAbove,
                             Builder.CreateICmpSLE(Of.Most, ConstantInt::getSigned(As, Most)));
  }

  void requireWithin(Value *Of, int64_t Least, int64_t Most) {
    require(isWithin({Of, Of}, Least, Most));
  }

  // Where it is not defined the code that it speaks of does not run, so any value will do.
  Value *fixedValue(const isl::pw_aff &Of) {
    if (Of.domain().is_empty())
      return Builder.getInt64(0);
    Value *Made = Ast.integer(isl::ast_build::from_context(Small).expr_from(Of));
    requireWithin(Made, -LargestSubscript, LargestSubscript);
    return Made;
  }

  Value *wide(const Polynomial &Fixed) {
    return emitPolynomial(Builder, Fixed, Builder.getInt128Ty(), [&](unsigned Symbol) {
      return fixedValue(call(isl_pw_aff_project_domain_on_params, Values.valueOf(Symbol)));
    });
  }

  Value *extreme(Intrinsic::ID Which, Value *One, Value *Other) {
    return Builder.CreateBinaryIntrinsic(Which, One, Other);
  }

  Interval sumOf(ArrayRef<Span> Spans) {
    Interval Sum{wide(0), wide(0)};
    for (const Span &Each : Spans) {
      Value *Factor = wide(Each.Factor);
      const auto Times = [&](const isl::pw_aff &End) {
        return Builder.CreateMul(Factor, Builder.CreateSExt(fixedValue(End), Factor->getType()));
      };
      Value *One = Times(Each.Least);
      Value *Other = Times(Each.Most);
      Sum.Least = Builder.CreateAdd(extreme(Intrinsic::smin, One, Other), Sum.Least);
      Sum.Most = Builder.CreateAdd(extreme(Intrinsic::smax, One, Other), Sum.Most);
    }
    return Sum;
  }

  void test(const ProductBound &Of) {
    Interval Tightest = sumOf(Of.Estimates.front());
    for (const std::vector<Span> &Estimate : drop_begin(Of.Estimates)) {
      const Interval Other = sumOf(Estimate);
      Tightest = {extreme(Intrinsic::smax, Tightest.Least, Other.Least),
                  extreme(Intrinsic::smin, Tightest.Most, Other.Most)};
    }
    require(isWithin(Tightest, Of.Least, Of.Most));
  }

  void addExtent(const Array &Of) {
    std::optional<isl::set> Touched;
    for (const Touch &Each : Model.Memory.touches())
      if (Each.In == &Of)
        Touched = Touched ? Touched->unite(Each.elements().range()) : Each.elements().range();
    if (!Touched)
      return;
    const isl::set All = Touched->coalesce();
    unsigned Position = 0;
    const auto NextSpan = [&](const Polynomial &Factor) {
      return Values.spanOf(Factor, All.apply(tiling::coordinate(All.space(), Position++).as_map()));
    };
    Value *Base = Of.Base;
    Value *Rows = Builder.getInt64(0);
    if (Of.RowStride != 0) {
      const Span Entries = NextSpan(1);
      Value *First = fixedValue(Entries.Least);
      Rows = Builder.CreateAdd(Builder.CreateSub(fixedValue(Entries.Most), First),
                               Builder.getInt64(1));
      Base = Builder.CreatePtrAdd(Base, Builder.CreateMul(First, Builder.getInt64(Of.RowStride)));
    }
    std::vector<Span> Spans;
    Spans.reserve(Of.Strides.size());
    for (const Polynomial &Stride : Of.Strides)
      Spans.push_back(NextSpan(Stride * Of.Unit));
    Interval Bytes = sumOf(Spans);
    Bytes = {Builder.CreateAdd(Bytes.Least, wide(Of.Origin)),
             Builder.CreateAdd(Bytes.Most, wide(Of.Origin + Of.Unit))};
    require(isWithin(Bytes, -LargestOffset, LargestOffset));
    Extents.push_back({Base, Builder.CreateTrunc(Bytes.Least, Builder.getInt64Ty()),
                       Builder.CreateTrunc(Bytes.Most, Builder.getInt64Ty()), Rows,
                       Builder.getInt64(Of.RowStride), Builder.getInt64(Of.IsWritten)});
  }

  Value *storeExtents() {
    Layout Table(Builder.GetInsertBlock()->getDataLayout());
    SmallVector<std::pair<Field, Value *>, 32> Fields;
    for (const std::array<Value *, 6> &Extent : Extents)
      for (Value *Each : Extent)
        Fields.emplace_back(Table.add(Each->getType()), Each);
    Value *Record = Table.allocate(*Builder.GetInsertBlock()->getParent(), "extents");
    for (const auto &[Place, Each] : Fields)
      Place.store(Builder, Record, Builder.CreateFreeze(Each));
    return Record;
  }

  IRBuilder<> Builder;
  const NestModel &Model;
  const Evaluator &Values;
  AstEmitter Ast;
  isl::set Small;
  Value *Holds;
  std::vector<std::array<Value *, 6>> Extents;
};

} // namespace

NestTests emitTests(Instruction &Start, const NestModel &Model) {
  return TestEmitter(Start, Model).run();
}

} // namespace earth::tiles
