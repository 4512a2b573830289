#include "tiles/Arrays.h"

#include "analysis/Aliasing.h"
#include "tiles/Decline.h"
#include "tiles/Subscripts.h"

#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace earth::tiles {
namespace {

constexpr unsigned MostChoicesInAddress = 3;
constexpr size_t MostTouches = 64;
// In bytes, for a look-up whose index is known to be small.
constexpr int64_t LargestTable = 1 << 20;

int64_t bytesOf(Instruction &I) {
  return static_cast<int64_t>(
      I.getDataLayout().getTypeStoreSize(getLoadStoreType(&I)).getFixedValue());
}

Value *baseOf(const SCEV *Address, ScalarEvolution &Evolution) {
  const auto *Base = dyn_cast<SCEVUnknown>(Evolution.getPointerBase(Address));
  return Base ? Base->getValue() : nullptr;
}

Access asAccess(Instruction &I, const Summaries &Summary) {
  const Effects Does = Summary.effectsOf(I);
  return Does.Accesses.empty() ? Access{.Pointer = getLoadStorePointerOperand(&I), .At = &I}
                               : Does.Accesses.front();
}

} // namespace

isl::map Touch::widened(const isl::map &Firsts) const {
  const isl::multi_aff Same = Firsts.space().range().identity_multi_aff_on_domain();
  const int Last = static_cast<int>(Same.size()) - 1;
  const isl::multi_aff End = Same.set_at(Last, Same.at(Last).add_constant(Bytes / In->Unit - 1));
  return Firsts.apply_range(Same.space().universe_map().lower_bound(Same).upper_bound(End));
}

Arrays::Arrays(const Draft &Site, const Control &Flow, Evaluator &Values)
    : Site(Site), Flow(Flow), Values(Values) {
  SmallSetVector<Instruction *, 4> Unbounded;
  for (const Stretch &Blocks : Flow.stretches())
    for (BasicBlock *Block : Blocks)
      for (Instruction &I : *Block)
        if (Value *Pointer = getLoadStorePointerOperand(&I))
          if (!addTouches(I, Values.evolution().getSCEVAtScope(Pointer, Flow.loopOf(Block)),
                          Flow.domainOf(Block), Flow.isCertain(Block), 0))
            Unbounded.insert(&I);
  const auto Forget = [&] {
    erase_if(Touches, [&](const Touch &Each) { return Unbounded.contains(Each.At); });
  };
  Forget();
  if (Touches.size() > MostTouches)
    decline("TooLarge", "it has too many loads and stores");
  for (Array &Each : Found) {
    SmallVector<Touch *, 8> Own;
    copy_if(make_pointer_range(Touches), std::back_inserter(Own),
            [&](const Touch *One) { return One->In == &Each; });
    Each.IsWritten = any_of(Own, std::mem_fn(&Touch::writes));
    if (!Own.empty() && !findSubscripts(Each, Own, Values))
      for (const Touch *One : Own)
        Unbounded.insert(One->At);
  }
  Forget();
  for (Instruction *I : Unbounded)
    addUnboundedRead(*I);
  addAccessesAround();
}

const Array &Arrays::arrayFor(Value *Base, bool HasRows) {
  const auto Known = find_if(Found, [&](const Array &Each) {
    return Each.Base == Base && (Each.RowStride != 0) == HasRows;
  });
  if (Known != Found.end())
    return *Known;
  return Found.emplace_back(
      Array{.Base = Base, .RowStride = HasRows, .Name = "A" + std::to_string(Found.size())});
}

bool Arrays::addTouches(Instruction &I, const SCEV *Address, const isl::set &Where, bool IsCertain,
                        unsigned Choices) {
  ScalarEvolution &Evolution = Values.evolution();
  const Loop *Scope = Flow.loopOf(I.getParent());
  Bounds Needs;
  Value *Base = baseOf(Address, Evolution);
  const auto Offset = Values.evaluate(Evolution.removePointerBase(Address), Scope, Needs);
  std::optional<Polynomial> Row = 0;
  // The runtime will read the table, so none of it may lie behind a test of data.
  auto *Entry = Base && !Flow.nest().isLoopInvariant(Base) ? dyn_cast<LoadInst>(Base) : nullptr;
  if (Entry && Flow.isCertain(Entry->getParent())) {
    const SCEV *InTable = Evolution.getSCEVAtScope(Entry->getPointerOperand(), Scope);
    Base = baseOf(InTable, Evolution);
    Row = Values.evaluate(Evolution.removePointerBase(InTable), Scope, Needs);
  }
  if (!Base || !Flow.nest().isLoopInvariant(Base) || !Offset || !Values.isLinear(*Offset) || !Row ||
      !Values.asAffine(*Row))
    return addChoices(I, Address, Where, IsCertain, Choices);
  if (isa<AllocaInst>(Base))
    decline("PrivateArray", "an iteration has an array of its own");
  Values.assume(Needs, Where);
  Touches.push_back({&I, &arrayFor(Base, Entry != nullptr), Where, IsCertain, *Offset, *Row,
                     bytesOf(I), Values.space().zero_multi_pw_aff()});
  return true;
}

// LLVM merges `c ? a[i] : b[j]` into one load, of an address that is a phi or a select.
bool Arrays::addChoices(Instruction &I, const SCEV *Address, const isl::set &Where, bool IsCertain,
                        unsigned Choices) {
  Instruction *Choice = nullptr;
  SCEVExprContains(Address, [&](const SCEV *Part) {
    const auto *Opaque = dyn_cast<SCEVUnknown>(Part);
    if (Opaque && isa<PHINode, SelectInst>(Opaque->getValue()) &&
        !Flow.nest().isLoopInvariant(Opaque->getValue()))
      Choice = cast<Instruction>(Opaque->getValue());
    return Choice != nullptr;
  });
  const Loop *Scope = Choice ? Flow.loopOf(Choice->getParent()) : nullptr;
  if (!Choice || Choices == MostChoicesInAddress)
    return false;
  const isl::map AtChoice = Flow.alongside(I.getParent(), Choice->getParent());
  const auto Add = [&](Value *Chosen, const isl::set &When, bool IsExact) {
    ScalarEvolution &Evolution = Values.evolution();
    ValueToSCEVMapTy Replaced{{Choice, Evolution.getSCEVAtScope(Chosen, Scope)}};
    return addTouches(I, SCEVParameterRewriter::rewrite(Address, Evolution, Replaced),
                      Where.intersect(AtChoice.intersect_range(When).domain()).coalesce(),
                      IsCertain && IsExact, Choices + 1);
  };
  if (auto *Select = dyn_cast<SelectInst>(Choice)) {
    Bounds Needs;
    const Outcomes Tested = Values.decide(Select->getCondition(), Scope, Needs);
    Values.assume(Needs, Flow.domainOf(Choice->getParent()));
    return Add(Select->getTrueValue(), Tested.Holds, Tested.IsExact) &&
           Add(Select->getFalseValue(), Tested.Fails, Tested.IsExact);
  }
  auto *Phi = cast<PHINode>(Choice);
  const BasicBlock *Join = Phi->getParent();
  return Join != Scope->getHeader() && all_of(Phi->blocks(), [&](BasicBlock *From) {
           return Flow.loopOf(From) == Scope &&
                  Add(Phi->getIncomingValueForBlock(From), Flow.cameFrom(Join, From).domain(),
                      Flow.stretchOf(Join).front() == Join);
         });
}

// A look-up in a table is harmless if nothing writes the table.
void Arrays::addUnboundedRead(Instruction &Load) {
  if (isa<StoreInst>(Load))
    decline("NotAffine", "it writes to an address that is not an affine function");
  const Summaries &Summary = Site.tools().Summary;
  const Access Read = asAccess(Load, Summary);
  Aliasing Alias(Site);
  bool MayBeWritten = false;
  for (Instruction &I : instructions(Site.function())) {
    if (!isa<StoreInst>(I) || !Alias.mayOverlap(Read, asAccess(I, Summary)))
      continue;
    if (Alias.shareObject(Read, asAccess(I, Summary)))
      decline("NotAffine", "it reads " + describeMemory(Read) +
                               " that it writes, at an address that is not an affine function");
    MayBeWritten = true;
  }
  ScalarEvolution &Evolution = Values.evolution();
  const SCEV *Address = Evolution.getSCEV(getLoadStorePointerOperand(&Load));
  Value *Base = baseOf(Address, Evolution);
  if (isa<AllocaInst>(getUnderlyingObject(getLoadStorePointerOperand(&Load), 0)))
    decline("PrivateArray", "an iteration has an array of its own");
  if (!MayBeWritten)
    return;
  const ConstantRange Reach = Evolution.getSignedRange(Evolution.removePointerBase(Address));
  if (const auto *Global = dyn_cast_or_null<GlobalVariable>(Base);
      Global && Global->hasDefinitiveInitializer())
    Others.push_back(
        {Base, 0,
         static_cast<int64_t>(Load.getDataLayout().getTypeAllocSize(Global->getValueType())),
         false});
  else if (Base && Flow.nest().isLoopInvariant(Base) && Reach.getSignedMin().sgt(-LargestTable) &&
           Reach.getSignedMax().slt(LargestTable))
    Others.push_back({Base, Reach.getSignedMin().getSExtValue(),
                      Reach.getSignedMax().getSExtValue() + bytesOf(Load), false});
  else if (Base && Flow.nest().isLoopInvariant(Base))
    decline(
        "UnknownOverlap",
        "it reads " + describeMemory(Read) +
            " at an index that is not affine, and may write it by another pointer; try restrict");
  else
    decline("UnknownOverlap", "it reads memory that cannot be bounded, and that it may write");
}

// The draft has moved some loads before the nest, and the stores of its cells after it.
void Arrays::addAccessesAround() {
  const Instruction *Start = Flow.nest().getLoopPreheader()->getTerminator();
  for (Instruction &I : instructions(Site.function())) {
    Value *Pointer = getLoadStorePointerOperand(&I);
    if (!Pointer || Flow.nest().contains(&I) || isa<AllocaInst>(Pointer))
      continue;
    if (!Site.get<DominatorTreeAnalysis>().dominates(Pointer, Start))
      decline("LoopShape", "its control flow is not that of one loop");
    const auto Same = find_if(Others, [&](const FixedBytes &Old) {
      return Old.Base == Pointer && Old.Begin == 0 && Old.End == bytesOf(I);
    });
    if (Same == Others.end())
      Others.push_back({Pointer, 0, bytesOf(I), isa<StoreInst>(I)});
    else
      Same->IsWritten |= isa<StoreInst>(I);
  }
}

SmallVector<const Touch *, 2> Arrays::touchesOf(const Instruction &I) const {
  SmallVector<const Touch *, 2> Own;
  copy_if(make_pointer_range(Touches), std::back_inserter(Own),
          [&](const Touch *Each) { return Each->At == &I; });
  return Own;
}

const Touch *Arrays::onlyTouchOf(const Instruction &I) const {
  const SmallVector<const Touch *, 2> Own = touchesOf(I);
  return Own.size() == 1 ? Own.front() : nullptr;
}

} // namespace earth::tiles
