#include "tiles/Accumulators.h"

#include "Compat.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/InstructionSimplify.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

#include <map>

using namespace llvm;

namespace earth::tiles {
namespace {

bool isSurelyWritable(const Draft &Site, const Value *Pointer) {
  const Value *Outside = Site.original(getUnderlyingObject(Pointer, 0));
  const Value *Object = Outside ? getUnderlyingObject(Outside, 0) : nullptr;
  if (const auto *Global = dyn_cast_or_null<GlobalVariable>(Object))
    return !Global->isConstant();
  return Object && (isa<AllocaInst>(Object) || isNoAliasCall(Object));
}

Value *choose(IRBuilder<> &Builder, Value *Condition, Value *IfTrue, Value *IfFalse) {
  Value *Chosen = Builder.CreateSelect(Condition, IfTrue, IfFalse);
  Value *Left = nullptr;
  Value *Right = nullptr;
  const SelectPatternFlavor Kind = matchSelectPattern(Chosen, Left, Right).Flavor;
  if (!Chosen->getType()->isIntegerTy() || !SelectPatternResult::isMinOrMax(Kind))
    return Chosen;
  const Intrinsic::ID ByKind[] = {Intrinsic::smin, Intrinsic::umin, Intrinsic::smax,
                                  Intrinsic::umax};
  cast<Instruction>(Chosen)->eraseFromParent();
  return Builder.CreateBinaryIntrinsic(ByKind[Kind - SPF_SMIN], Left, Right);
}

// `Then` is the one side of an `if`, and begins by storing one of the two values that it compared.
std::optional<SteadyStore> steady(const Draft &Site, BasicBlock &Then) {
  BasicBlock *Head = Then.getSinglePredecessor();
  BasicBlock *Join = Then.getSingleSuccessor();
  auto *Branch = Head ? dyn_cast<BranchInst>(Head->getTerminator()) : nullptr;
  auto *Store = dyn_cast<StoreInst>(&*find_if(Then, [](const Instruction &I) {
    return I.mayReadOrWriteMemory() || !isSafeToSpeculativelyExecute(&I);
  }));
  if (!Branch || !Store || !Join || !Branch->isConditional() ||
      !is_contained(successors(Head), Join))
    return std::nullopt;
  Value *New = Store->getValueOperand();
  auto *Test = dyn_cast<CmpInst>(Branch->getCondition());
  if (!Test || !is_contained(Test->operands(), New))
    return std::nullopt;
  Value *Old = Test->getOperand(Test->getOperand(0) == New ? 1 : 0);
  const auto Merges = [&](const PHINode &Phi) {
    return Phi.getIncomingValueForBlock(&Then) == New && Phi.getIncomingValueForBlock(Head) == Old;
  };
  const bool IsWritable = isSurelyWritable(Site, Store->getPointerOperand());
  const auto *Load = dyn_cast<LoadInst>(Old);
  const bool IsReloaded = Load && Load->getPointerOperand() == Store->getPointerOperand();
  if (none_of(Join->phis(), Merges) && !(IsReloaded && IsWritable))
    return std::nullopt;

  while (&Then.front() != Store)
    moveBefore(Then.front(), *Branch);
  moveBefore(*Store, *Branch);
  IRBuilder<> Builder(Store);
  const bool IsTaken = Branch->getSuccessor(0) == &Then;
  Store->setOperand(0, choose(Builder, Test, IsTaken ? New : Old, IsTaken ? Old : New));
  for (PHINode &Phi : make_early_inc_range(Join->phis()))
    if (Merges(Phi) && Phi.getNumIncomingValues() == 2) {
      Phi.replaceAllUsesWith(Store->getValueOperand());
      Phi.eraseFromParent();
    }
  if (Then.size() == 1 && Join->phis().empty())
    ReplaceInstWithInst(Branch, BranchInst::Create(Join));
  return SteadyStore{Store, Old, IsWritable};
}

bool isCounter(PHINode &Phi, ScalarEvolution &Evolution) {
  const SCEV *Form = Evolution.isSCEVable(Phi.getType()) ? Evolution.getSCEV(&Phi) : nullptr;
  return isa_and_nonnull<SCEVAddRecExpr>(Form) && !SCEVExprContains(Form, [](const SCEV *Part) {
           const auto *Steps = dyn_cast<SCEVAddRecExpr>(Part);
           return Steps && !Steps->isAffine();
         });
}

// Each iteration starts from the identity instead, and folds what it comes to into the cell.
void foldEachIteration(PHINode &Phi, const Loop &L, const Total &Into) {
  Value *First = Phi.getIncomingValueForBlock(L.getLoopPreheader());
  Value *Next = Phi.getIncomingValueForBlock(L.getLoopLatch());
  IRBuilder<> Builder(L.getLoopLatch()->getTerminator());
  Builder.CreateAtomicRMW(atomicOperator(Into.Fold.Op).value(), Into.Cell, Next, MaybeAlign(),
                          AtomicOrdering::Monotonic);
  for (PHINode &Leaving : make_early_inc_range(L.getExitBlock()->phis())) {
    if (Leaving.getIncomingValue(0) != Next)
      continue;
    Builder.SetInsertPoint(L.getExitBlock()->getFirstInsertionPt());
    Leaving.replaceAllUsesWith(L.isOutermost() ? Builder.CreateLoad(Phi.getType(), Into.Cell)
                                               : First);
    Leaving.eraseFromParent();
  }
  Phi.replaceAllUsesWith(Into.Fold.identity(Phi.getType()));
  Phi.eraseFromParent();
}

// In each of its loops, only the value that would go round again may leave.
bool leavesPlainly(ArrayRef<PHINode *> Phis, const Reduction &Fold, const LoopInfo &Loops) {
  return all_of(Phis, [&](const PHINode *Phi) {
    const Loop *L = Loops.getLoopFor(Phi->getParent());
    if (!L->isLoopSimplifyForm() || L->getExitingBlock() != L->getLoopLatch())
      return false;
    Value *Next = Phi->getIncomingValueForBlock(L->getLoopLatch());
    return is_contained(Fold.Chain, Next) &&
           count_if(Phis, [&](auto *Other) { return Other->getParent() == L->getHeader(); }) == 1 &&
           all_of(L->getExitBlock()->phis(), [&](const PHINode &Leaving) {
             const Value *Left = Leaving.getIncomingValue(0);
             return Left == Next || (Left != Phi && !is_contained(Fold.Chain, Left));
           });
  });
}

void dropEmptyFolds(const Total &Of) {
  for (User *U : make_early_inc_range(Of.Cell->users()))
    if (auto *Fold = dyn_cast<AtomicRMWInst>(U)) {
      if (auto *Term = dyn_cast<PHINode>(Fold->getValOperand()); Term && Term->hasConstantValue())
        Fold->setOperand(1, Term->hasConstantValue());
      if (Fold->getValOperand() == Of.Fold.identity(Fold->getType()))
        Fold->eraseFromParent();
    }
}

// The phis of one accumulator, from its outermost loop inwards and on to where it is complete.
class Accumulator {
public:
  Accumulator(PHINode &Phi, const LoopInfo &Loops) : Loops(Loops), Home(loopOf(&Phi)) {
    Phis.insert(&Phi);
    for (size_t Index = 0; Index < Phis.size(); ++Index) {
      PHINode *Known = Phis[Index];
      Value *Next = nextOf(Known);
      for (Value *Later : Known->users())
        add(Later);
      if (isa_and_nonnull<Instruction>(Next))
        for (Value *Later : Next->users())
          add(Later);
    }
  }

  ArrayRef<PHINode *> phis() const { return Phis.getArrayRef(); }

  // The nearest store of something that is computed from it.
  StoreInst *findFinalStore(function_ref<bool(StoreInst &)> IsFree) const {
    SmallSetVector<Value *, 16> Derived;
    for (PHINode *Phi : Phis)
      if (loopOf(Phi) == Home->getParentLoop())
        Derived.insert(Phi);
    for (size_t Index = 0; Index < Derived.size(); ++Index)
      for (User *U : Derived[Index]->users()) {
        auto *Store = dyn_cast<StoreInst>(U);
        if (Store && Store->getValueOperand() == Derived[Index] &&
            loopOf(Store) == Home->getParentLoop() && IsFree(*Store))
          return Store;
        if (Home->getParentLoop()->contains(cast<Instruction>(U)) &&
            cast<Instruction>(U)->getParent() != Home->getParentLoop()->getHeader())
          Derived.insert(U);
      }
    return nullptr;
  }

  // Each value that enters its phis, and the block by whose end it must be stored.
  MapVector<Value *, BasicBlock *> entries(const DominatorTree &Dominators) const {
    MapVector<Value *, BasicBlock *> Entries;
    for (PHINode *Phi : Phis)
      for (BasicBlock *From : Phi->blocks()) {
        Value *Entering = Phi->getIncomingValueForBlock(From);
        if (is_contained(Phis, Entering))
          continue;
        BasicBlock *&Where = Entries[Entering];
        Where = Where ? Dominators.findNearestCommonDominator(Where, From) : From;
      }
    return Entries;
  }

private:
  const Loop *loopOf(const Instruction *I) const { return Loops.getLoopFor(I->getParent()); }

  Value *nextOf(PHINode *Phi) const {
    return Loops.isLoopHeader(Phi->getParent())
               ? Phi->getIncomingValueForBlock(loopOf(Phi)->getLoopLatch())
               : nullptr;
  }

  // A phi in an innermost loop that is no header's chooses by data, and is a value like any other.
  void add(Value *V) {
    auto *Phi = dyn_cast<PHINode>(V);
    const Loop *Around = Home->getParentLoop();
    if (Phi && Around->contains(Phi) && Phi->getParent() != Around->getHeader() &&
        (Loops.isLoopHeader(Phi->getParent()) || !loopOf(Phi)->isInnermost()))
      Phis.insert(Phi);
  }

  const LoopInfo &Loops;
  const Loop *Home;
  SmallSetVector<PHINode *, 8> Phis;
};

// Unless its next value is stored in the loop, or is only a load or a phi that is handed on.
bool needsStorage(PHINode &Phi, const Loop &L, const LoopInfo &Loops) {
  auto *Next = dyn_cast<Instruction>(Phi.getIncomingValueForBlock(L.getLoopLatch()));
  return Next && L.contains(Next) && !isa<LoadInst>(Next) &&
         !(isa<PHINode>(Next) && Loops.isLoopHeader(Next->getParent())) &&
         none_of(Next->users(), [&](const User *U) {
           return isa<StoreInst>(U) && U->getOperand(0) == Next && L.contains(cast<StoreInst>(U));
         });
}

void storeEarly(const Draft &Site, const Accumulator &Of, StoreInst &Final,
                SmallVectorImpl<EarlyStore> &Made) {
  auto &Evolution = Site.get<ScalarEvolutionAnalysis>();
  const SCEV *Address = Evolution.getSCEV(Final.getPointerOperand());
  for (const auto &[Entering, Block] : Of.entries(Site.get<DominatorTreeAnalysis>())) {
    auto *Load = dyn_cast<LoadInst>(Entering);
    ScevExpander Expander(Evolution, "element");
    if (isa<UndefValue>(Entering) || !Expander.isSafeToExpandAt(Address, Block->getTerminator()) ||
        (Load && Evolution.getSCEV(Load->getPointerOperand()) == Address))
      continue;
    IRBuilder<> Builder(Block->getTerminator());
    Builder.SetCurrentDebugLocation(Final.getDebugLoc());
    Value *Element = Expander.expandCodeFor(Address, nullptr, Block->getTerminator());
    Made.push_back({Builder.CreateAlignedStore(Entering, Element, Final.getAlign()), &Final});
  }
}

} // namespace

std::optional<AtomicRMWInst::BinOp> atomicOperator(Reduction::Operator Of) {
  static const std::map<Reduction::Operator, AtomicRMWInst::BinOp> Operators{
      {Reduction::Add, AtomicRMWInst::Add},   {Reduction::And, AtomicRMWInst::And},
      {Reduction::Or, AtomicRMWInst::Or},     {Reduction::Xor, AtomicRMWInst::Xor},
      {Reduction::SMin, AtomicRMWInst::Min},  {Reduction::SMax, AtomicRMWInst::Max},
      {Reduction::UMin, AtomicRMWInst::UMin}, {Reduction::UMax, AtomicRMWInst::UMax}};
  const auto Found = Operators.find(Of);
  return Found == Operators.end() ? std::nullopt : std::optional(Found->second);
}

SmallVector<SteadyStore, 2> steadyConditionalStores(Draft &Site, const LoopShape &Shape) {
  SmallVector<SteadyStore, 2> Made;
  for (BasicBlock *Block : Shape.Iteration)
    if (std::optional<SteadyStore> One = steady(Site, *Block))
      Made.push_back(*One);
  EliminateUnreachableBlocks(Site.function());
  return Made;
}

SmallVector<Total, 1> extractTotals(Draft &Site, const LoopShape &Shape) {
  SmallVector<Total, 1> Made;
  auto &Evolution = Site.get<ScalarEvolutionAnalysis>();
  const LoopInfo &Loops = Site.get<LoopAnalysis>();
  for (PHINode &Phi : make_early_inc_range(Shape.Header->phis())) {
    const std::optional<Reduction> Fold =
        findReduction(Phi, [&](const Instruction &I) { return Shape.contains(I); });
    if (!Fold || !atomicOperator(Fold->Op) || isCounter(Phi, Evolution) ||
        !is_contained({8, 16, 32, 64}, static_cast<int>(Phi.getType()->getIntegerBitWidth())))
      continue;
    SmallVector<PHINode *, 4> Phis{&Phi};
    for (Instruction *I : Fold->Chain)
      if (isa<PHINode>(I) && Loops.isLoopHeader(I->getParent()))
        Phis.push_back(cast<PHINode>(I));
    if (!leavesPlainly(Phis, *Fold, Loops))
      continue;
    Fold->allowRegrouping();
    IRBuilder<> Builder(&Site.function().getEntryBlock().front());
    const Total &Into = Made.emplace_back(Total{Builder.CreateAlloca(Phi.getType()), {Fold->Op}});
    Builder.SetInsertPoint(Shape.Start);
    Builder.CreateStore(Phi.getIncomingValueForBlock(Shape.Start->getParent()), Into.Cell);
    for (PHINode *Each : Phis)
      foldEachIteration(*Each, *Loops.getLoopFor(Each->getParent()), Into);
    dropEmptyFolds(Into);
    Evolution.forgetAllLoops();
  }
  return Made;
}

SmallVector<EarlyStore, 4> storeAccumulatorsEarly(Draft &Site, const LoopShape &Shape) {
  SmallVector<EarlyStore, 4> Made;
  auto &Evolution = Site.get<ScalarEvolutionAnalysis>();
  const LoopInfo &Loops = Site.get<LoopAnalysis>();
  const DataLayout &Target = Site.function().getDataLayout();
  SmallPtrSet<const PHINode *, 8> Seen;
  for (const Loop *L : Shape.L->getLoopsInPreorder()) {
    if (L == Shape.L || !L->isLoopSimplifyForm())
      continue;
    SmallPtrSet<const StoreInst *, 2> Taken;
    for (PHINode *Phi : SmallVector<PHINode *>(make_pointer_range(L->getHeader()->phis()))) {
      if (Seen.contains(Phi) || isCounter(*Phi, Evolution) || !needsStorage(*Phi, *L, Loops))
        continue;
      const Accumulator Found(*Phi, Loops);
      StoreInst *Final = Found.findFinalStore([&](StoreInst &Store) {
        return Target.getTypeStoreSize(getLoadStoreType(&Store)) ==
                   Target.getTypeStoreSize(Phi->getType()) &&
               Taken.insert(&Store).second;
      });
      if (!Final)
        continue;
      Seen.insert(Found.phis().begin(), Found.phis().end());
      storeEarly(Site, Found, *Final, Made);
    }
  }
  return Made;
}

} // namespace earth::tiles
