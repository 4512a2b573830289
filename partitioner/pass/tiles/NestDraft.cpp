#include "tiles/NestDraft.h"

#include "Compat.h"
#include "loops/LoopDraft.h"
#include "tiles/Decline.h"
#include "tiles/Twins.h"

#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/ValueMapper.h"

using namespace llvm;

namespace earth::tiles {
namespace {

constexpr unsigned DeepestCondition = 4;
constexpr unsigned MostTwins = 64;

void findShape(Draft &Site, LoopShape &Shape) {
  if (const Obstacle Why = findLoopBlocks(Site, Shape))
    throw Declined(*Why);
  if (Shape.Exits.size() != 1 || Shape.Iteration.size() != Shape.L->getNumBlocks())
    decline("LoopShape", "a loop in it has several ways out");
}

// That of the nest's other accesses to either array.
Type *elementTypeOf(const MemIntrinsic &Row, const LoopShape &Shape, ScalarEvolution &Evolution) {
  const auto ArrayOf = [&](Value *Pointer) {
    return Evolution.getPointerBase(Evolution.getSCEV(Pointer));
  };
  for (BasicBlock *Block : Shape.Iteration)
    for (Instruction &I : *Block)
      if (Value *Pointer = getLoadStorePointerOperand(&I))
        for (Value *Own : Row.args())
          if (Own->getType()->isPointerTy() && ArrayOf(Own) == ArrayOf(Pointer) &&
              (getLoadStoreType(&I)->isIntegerTy() || getLoadStoreType(&I)->isIEEELikeFPTy()))
            return getLoadStoreType(&I);
  return Type::getInt8Ty(Row.getContext());
}

// The trip counts of loops over its elements, outermost first. A whole matrix takes two.
SmallVector<const SCEV *, 2> extentsOf(const MemIntrinsic &Row, const SCEV *Count,
                                       ScalarEvolution &Evolution) {
  if (const auto *Product = dyn_cast<SCEVMulExpr>(Count);
      Product && Product->getNumOperands() == 2 && !isa<SCEVConstant>(Product->getOperand(0)))
    return {Product->getOperand(0), Product->getOperand(1)};
  const auto *Matrix = dyn_cast<GlobalVariable>(Row.getRawDest());
  const auto *Rows = Matrix ? dyn_cast<ArrayType>(Matrix->getValueType()) : nullptr;
  const auto *Known = dyn_cast<SCEVConstant>(Count);
  if (!Rows || !Known || !Rows->getElementType()->isArrayTy())
    return {Count};
  const uint64_t Length = Rows->getElementType()->getArrayNumElements();
  const uint64_t All = Known->getAPInt().getZExtValue();
  if (Length == 0 || All <= Length || All % Length != 0)
    return {Count};
  return {Evolution.getConstant(Count->getType(), All / Length),
          Evolution.getConstant(Count->getType(), Length)};
}

// LLVM has made `memcpy` and `memset` of loops that copy or clear a row.
void expandToLoops(MemIntrinsic &Row, const LoopShape &Shape, ScalarEvolution &Evolution) {
  Type *Element = elementTypeOf(Row, Shape, Evolution);
  const uint64_t Size = Row.getDataLayout().getTypeAllocSize(Element);
  const SCEV *Length = Evolution.getSCEV(Row.getLength());
  if (isa<MemMoveInst>(Row) || Evolution.getMinTrailingZeros(Length) < Log2_64(Size) ||
      Element->getPrimitiveSizeInBits() != 8 * Size)
    decline("NotAffine", "it copies bytes that are not whole elements");
  SmallVector<Value *, 2> Extents;
  for (const SCEV *Extent : extentsOf(
           Row, Evolution.getUDivExactExpr(Length, Evolution.getConstant(Length->getType(), Size)),
           Evolution))
    Extents.push_back(ScevExpander(Evolution, "extent").expandCodeFor(Extent, nullptr, &Row));
  IRBuilder<> Builder(&Row);
  Value *Index = ConstantInt::get(Length->getType(), 0);
  for (Value *Extent : Extents) {
    Instruction *IfAny =
        SplitBlockAndInsertIfThen(Builder.CreateIsNotNull(Extent), Builder.GetInsertPoint(), false);
    const auto [InLoop, Counter] = SplitBlockAndInsertSimpleForLoop(Extent, loopPosition(*IfAny));
    Builder.SetInsertPoint(InLoop);
    Builder.SetCurrentDebugLocation(Row.getDebugLoc());
    Index = Builder.CreateAdd(Builder.CreateMul(Index, Extent), Counter);
  }
  Value *From = Row.getArgOperand(1);
  Value *Content = nullptr;
  if (const auto *Copy = dyn_cast<MemCpyInst>(&Row)) {
    Content = Builder.CreateAlignedLoad(Element, Builder.CreateGEP(Element, From, Index),
                                        commonAlignment(Copy->getSourceAlign().valueOrOne(), Size));
  } else {
    Constant *Ones = Builder.getInt(APInt::getSplat(8 * Size, {8, 1}));
    Content = Builder.CreateBitCast(
        Builder.CreateMul(Builder.CreateZExt(From, Ones->getType()), Ones), Element);
  }
  Builder.CreateAlignedStore(Content, Builder.CreateGEP(Element, Row.getRawDest(), Index),
                             commonAlignment(Row.getDestAlign().valueOrOne(), Size));
  Row.eraseFromParent();
}

void expandRows(Draft &Site, LoopShape &Shape) {
  for (;;) {
    const auto Found = find_if(instructions(Site.function()), IsaPred<MemIntrinsic>);
    if (Found == inst_end(Site.function()))
      return;
    expandToLoops(cast<MemIntrinsic>(*Found), Shape, Site.get<ScalarEvolutionAnalysis>());
    findShape(Site, Shape);
  }
}

// Two grids that change places after each step are chosen by the step's parity.
void undoSwaps(Loop &L) {
  BasicBlock *Header = L.getHeader();
  const auto NextOf = [&](PHINode &Phi) { return Phi.getIncomingValueForBlock(L.getLoopLatch()); };
  const auto FirstOf = [&](Value *Phi) {
    return cast<PHINode>(Phi)->getIncomingValueForBlock(L.getLoopPreheader());
  };
  SmallVector<std::pair<PHINode *, Value *>, 2> Chosen;
  IRBuilder<> Builder(Header, Header->getFirstInsertionPt());
  Value *IsEven = nullptr;
  for (PHINode *Phi : SmallVector<PHINode *>(make_pointer_range(Header->phis()))) {
    auto *Other = dyn_cast<PHINode>(NextOf(*Phi));
    if (!Other || Other->getParent() != Header || NextOf(*Other) != Phi)
      continue;
    if (!IsEven) {
      PHINode *Step = PHINode::Create(Builder.getInt64Ty(), 2, "step", Header->begin());
      Step->addIncoming(Builder.getInt64(0), L.getLoopPreheader());
      Step->addIncoming(Builder.CreateAdd(Step, Builder.getInt64(1)), L.getLoopLatch());
      IsEven = Builder.CreateIsNull(Builder.CreateAnd(Step, 1));
    }
    Chosen.emplace_back(Phi, Builder.CreateSelect(IsEven, FirstOf(Phi), FirstOf(Other)));
  }
  for (const auto &[Phi, Select] : Chosen) {
    Phi->replaceAllUsesWith(Select);
    Phi->eraseFromParent();
  }
}

// The one iteration of `L` in which control can take this edge, if a test says so.
const SCEV *onlyIterationOf(const BasicBlock *From, const BasicBlock *To, const Loop &L,
                            ScalarEvolution &Evolution) {
  for (; From && From->getSingleSuccessor(); From = From->getSinglePredecessor())
    To = From;
  const auto *Branch = From ? dyn_cast<BranchInst>(From->getTerminator()) : nullptr;
  const auto *Test = Branch ? dyn_cast<ICmpInst>(Branch->getCondition()) : nullptr;
  if (!Test || !Test->isEquality() || !Test->getOperand(0)->getType()->isIntegerTy(64) ||
      Branch->getSuccessor(Test->getPredicate() == ICmpInst::ICMP_EQ ? 1 : 0) == To)
    return nullptr;
  const auto *Gap = dyn_cast<SCEVAddRecExpr>(Evolution.getMinusSCEV(
      Evolution.getSCEV(Test->getOperand(0)), Evolution.getSCEV(Test->getOperand(1))));
  if (!Gap || Gap->getLoop() != &L || !Gap->isAffine())
    return nullptr;
  if (Gap->getOperand(1)->isOne())
    return Evolution.getNegativeSCEV(Gap->getStart());
  return Gap->getOperand(1)->isAllOnesValue() ? Gap->getStart() : nullptr;
}

// Where a triangle's inner loop is skipped, LLVM knows `i`, and makes `&a[i][i]` a phi of `a` and
// itself.
void undoSpecialCases(Loop &L, const LoopInfo &Loops, ScalarEvolution &Evolution) {
  for (BasicBlock *Join : L.blocks())
    for (PHINode &Phi : make_early_inc_range(Join->phis())) {
      if (Loops.getLoopFor(Join) != &L || Join == L.getHeader() ||
          Phi.getNumIncomingValues() != 2 || !Evolution.isSCEVable(Phi.getType()))
        continue;
      for (const unsigned Special : {0, 1}) {
        const SCEV *Usual = Evolution.getSCEV(Phi.getIncomingValue(1 - Special));
        LoopToScevMapT When{
            {&L, onlyIterationOf(Phi.getIncomingBlock(Special), Join, L, Evolution)}};
        ScevExpander Expander(Evolution, "usual");
        Instruction *Top = &*Join->getFirstInsertionPt();
        if (!When[&L] || !Evolution.hasComputableLoopEvolution(Usual, &L) ||
            !Expander.isSafeToExpandAt(Usual, Top) ||
            SCEVLoopAddRecRewriter::rewrite(Usual, When, Evolution) !=
                Evolution.getSCEV(Phi.getIncomingValue(Special)))
          continue;
        Phi.replaceAllUsesWith(Expander.expandCodeFor(Usual, nullptr, Top));
        Phi.eraseFromParent();
        break;
      }
    }
}

bool dependsOnData(const Value *V, const Loop &Nest, unsigned Depth = DeepestCondition) {
  const auto *I = dyn_cast<Instruction>(V);
  return I && Nest.contains(I) &&
         (isa<LoadInst, FCmpInst, CallBase>(I) ||
          (Depth > 0 && any_of(I->operand_values(), [&](const Value *Operand) {
             return dependsOnData(Operand, Nest, Depth - 1);
           })));
}

// LLVM makes one store of those that end each arm of an `if`. A value that data has chosen must be
// stored in its own stretch, so each way to the join gets the store back.
void raiseStore(BasicBlock &Join, DominatorTree &Dominators, LoopInfo &Loops) {
  const auto First =
      find_if(Join, [](Instruction &I) { return I.mayReadFromMemory() || I.mayHaveSideEffects(); });
  auto *Store = First != Join.end() ? dyn_cast<StoreInst>(&*First) : nullptr;
  const auto *Chosen = Store ? dyn_cast<PHINode>(Store->getValueOperand()) : nullptr;
  const auto HasOneEdge = [&](BasicBlock *From) {
    return isa<BranchInst>(From->getTerminator()) && count(successors(From), &Join) == 1;
  };
  if (!Chosen || Chosen->getParent() != &Join || Loops.isLoopHeader(&Join) ||
      !all_of(predecessors(&Join), HasOneEdge))
    return;
  for (BasicBlock *From : SmallVector<BasicBlock *, 4>(predecessors(&Join))) {
    if (!From->getSingleSuccessor())
      From = SplitBlockPredecessors(&Join, From, ".store", &Dominators, &Loops);
    ValueToValueMapTy Copies;
    IRBuilder<> Builder(From->getTerminator());
    for (PHINode &Phi : Join.phis())
      Copies[&Phi] = Phi.getIncomingValueForBlock(From);
    for (Instruction &I : make_range(Join.getFirstNonPHIIt(), std::next(First))) {
      Instruction *Copy = Builder.Insert(I.clone());
      RemapInstruction(Copy, Copies, RF_NoModuleLevelChanges | RF_IgnoreMissingLocals);
      Copies[&I] = Copy;
    }
  }
  Store->eraseFromParent();
}

// A branch on data that shares its join with a loop's guard would take that loop into its stretch.
void isolateJoins(Draft &Site, const Loop &Nest) {
  for (BasicBlock *Branching : SmallVector<BasicBlock *>(Nest.blocks())) {
    const Instruction *Jump = Branching->getTerminator();
    if (Jump->getNumSuccessors() < 2 || !dependsOnData(Jump->getOperand(0), Nest))
      continue;
    auto &Dominators = Site.get<DominatorTreeAnalysis>();
    auto &After = Site.get<PostDominatorTreeAnalysis>();
    BasicBlock *Join = After.getNode(Branching)->getIDom()->getBlock();
    if (!Join || !Nest.contains(Join) || Dominators.dominates(Branching, Join) ||
        Dominators.dominates(Join, Branching))
      continue;
    SmallSetVector<BasicBlock *, 4> Own;
    for (BasicBlock *From : predecessors(Join))
      if (Dominators.dominates(Branching, From))
        Own.insert(From);
    if (Own.empty())
      continue;
    SplitBlockPredecessors(Join, Own.getArrayRef(), ".join", &Dominators,
                           &Site.get<LoopAnalysis>());
    raiseStore(*Join, Dominators, Site.get<LoopAnalysis>());
    After.recalculate(Site.function());
  }
}

bool isStillCurrent(const LoadInst &Load, const BasicBlock *AtEndOf) {
  for (; AtEndOf; AtEndOf = AtEndOf->getSinglePredecessor())
    for (const Instruction &I : reverse(*AtEndOf))
      if (&I == &Load || I.mayWriteToMemory())
        return &I == &Load;
  return false;
}

// LLVM may have moved only some loads of a vector's `data()` out of the nest, which would make two
// arrays of one.
void reloadInputs(Draft &Site) {
  const auto &Inputs = Site.piece().Inputs;
  Function &F = Site.function();
  IRBuilder<> Builder(&*F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  for (const auto [Index, Input] : enumerate(Inputs)) {
    auto *Load = dyn_cast<LoadInst>(Input);
    if (!Load || !Load->isSimple() || !Load->getType()->isPointerTy() ||
        !isStillCurrent(*Load, Site.piece().Before))
      continue;
    if (const auto *From = find(Inputs, Load->getPointerOperand()); From != Inputs.end())
      F.getArg(Index)->replaceAllUsesWith(Builder.CreateAlignedLoad(
          Load->getType(), F.getArg(From - Inputs.begin()), Load->getAlign()));
  }
}

// Before the nest, a draft writes nothing that it reads there.
void mergeFixedLoads(const Loop &Nest, const DominatorTree &Dominators) {
  SmallDenseMap<Value *, LoadInst *> Latest;
  for (auto *Node = Dominators.getNode(Nest.getHeader())->getIDom(); Node; Node = Node->getIDom())
    for (Instruction &I : reverse(*Node->getBlock()))
      if (auto *Load = dyn_cast<LoadInst>(&I);
          Load && Load->getType()->isPointerTy() && isa<Argument>(Load->getPointerOperand()))
        if (LoadInst *Later = std::exchange(Latest[Load->getPointerOperand()], Load))
          Later->replaceAllUsesWith(Load);
}

// They speak of scopes and facts that will not hold in another order.
void dropHints(Function &F) {
  for (Instruction &I : make_early_inc_range(instructions(F)))
    if (isa<AssumeInst, NoAliasScopeDeclInst, DbgInfoIntrinsic>(I) || I.isLifetimeStartOrEnd())
      I.eraseFromParent();
}

} // namespace

NestDraft prepareNest(Draft &Site, const Loop &L, const LoopCandidate &Found) {
  NestDraft Made;
  LoopShape &Shape = Made.Shape;
  const auto Touches = [&](CallBase &Call) {
    return !Site.tools().Summary.effectsOf(Call).Accesses.empty();
  };
  reloadInputs(Site);
  if (Site.inlineCalls(Touches))
    Site.tidy();
  if (const Obstacle Why = prepareLoopDraft(Site, L, Found, Shape))
    throw Declined(*Why);
  dropHints(Site.function());
  mergeFixedLoads(*Shape.L, Site.get<DominatorTreeAnalysis>());
  findShape(Site, Shape);
  for (unsigned Merged = 0; Merged < MostTwins && mergeTwins(Site, *Shape.L); ++Merged)
    findShape(Site, Shape);
  expandRows(Site, Shape);
  for (Loop *Each : Shape.L->getLoopsInPreorder())
    if (Each->isLoopSimplifyForm()) {
      undoSpecialCases(*Each, Site.get<LoopAnalysis>(), Site.get<ScalarEvolutionAnalysis>());
      undoSwaps(*Each);
    }
  findShape(Site, Shape);
  Made.Steady = steadyConditionalStores(Site, Shape);
  findShape(Site, Shape);
  isolateJoins(Site, *Shape.L);
  findShape(Site, Shape);
  Made.Totals = extractTotals(Site, Shape);
  Made.Early = storeAccumulatorsEarly(Site, Shape);
  return Made;
}

} // namespace earth::tiles
