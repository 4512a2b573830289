#include "global/Scans.h"

#include "Compat.h"
#include "global/GlobalMemory.h"

#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;

namespace earth {
namespace {

constexpr size_t MostScans = 32;
constexpr size_t MostLoops = 200; // Each makes the function's analyses be worked out again.

struct Scan {
  Instruction *Access;
  const SCEV *First, *Step;
  Value *FirstHere = nullptr, *StepValue = nullptr;
};

SmallVector<Scan, 8> findScans(const Loop &L, ScalarEvolution &Evolution,
                               const ScevExpander &Expander) {
  SmallVector<Scan, 8> Found;
  const Instruction *Before = L.getLoopPreheader()->getTerminator();
  for (BasicBlock *Block : L.blocks())
    for (Instruction &I : *Block) {
      if (const auto *Call = dyn_cast<CallBase>(&I);
          Call && (Call->cannotDuplicate() || Call->isConvergent()))
        return {};
      if (!isa<LoadInst, StoreInst>(I) || !isGlobalAccess(I) || I.isAtomic() ||
          Found.size() == MostScans)
        continue;
      const SCEV *First = Evolution.getSCEV(getLoadStorePointerOperand(&I));
      const SCEV *Step = Evolution.getZero(Type::getInt64Ty(I.getContext()));
      if (const auto *Steps = dyn_cast<SCEVAddRecExpr>(First);
          Steps && Steps->getLoop() == &L && Steps->isAffine())
        std::tie(First, Step) = std::pair(Steps->getStart(), Steps->getOperand(1));
      if (Evolution.isLoopInvariant(First, &L) && Expander.isSafeToExpandAt(First, Before) &&
          Expander.isSafeToExpandAt(Step, Before))
        Found.push_back({&I, First, Step});
    }
  return Found;
}

// The loop may leave early or skip the access, so anything here may be poison or far out of bounds.
Value *emitTest(Scan &Of, Value *Backedges, ScevExpander &Expander, IRBuilder<> &Builder,
                const LocalTests &Tests) {
  const auto Expand = [&](const SCEV *Form) {
    return Builder.CreateFreeze(Expander.expandCodeFor(Form, nullptr, Builder.GetInsertPoint()));
  };
  Value *First = Expand(Of.First);
  Of.StepValue = Expand(Of.Step);
  Value *Product =
      Builder.CreateBinaryIntrinsic(Intrinsic::smul_with_overflow, Of.StepValue, Backedges);
  Value *Reach = Builder.CreateExtractValue(Product, 0);
  Value *Back = Builder.CreateBinaryIntrinsic(Intrinsic::smin, Reach, Builder.getInt64(0));
  Value *Size =
      Builder.CreateAdd(Builder.CreateBinaryIntrinsic(Intrinsic::abs, Reach, Builder.getFalse()),
                        Builder.getInt64(accessedBytes(*Of.Access)));
  const LocalPlace Lowest = Tests.find(Builder, Builder.CreatePtrAdd(First, Back), Size);
  Of.FirstHere = Builder.CreatePtrAdd(Lowest.Address, Builder.CreateNeg(Back));
  return Builder.CreateAnd(Lowest.IsHere,
                           Builder.CreateNot(Builder.CreateExtractValue(Product, 1)));
}

// Returns the copy, which runs instead if `Holds`.
Loop &copyLoop(Loop &L, Value *Holds, ValueToValueMapTy &Copies, LoopInfo &Loops,
               DominatorTree &Dominators) {
  BasicBlock *Test = L.getLoopPreheader();
  BasicBlock *Checked = SplitBlock(Test, Test->getTerminator(), &Dominators, &Loops);
  SmallVector<BasicBlock *, 8> Blocks;
  Loop &Copy =
      *cloneLoopWithPreheader(Checked, Test, &L, Copies, ".here", &Loops, &Dominators, Blocks);
  remapInstructionsInBlocks(Blocks, Copies);
  ReplaceInstWithInst(Test->getTerminator(), BranchInst::Create(Blocks.front(), Checked, Holds));
  SmallVector<BasicBlock *, 2> Exits;
  L.getUniqueExitBlocks(Exits);
  for (BasicBlock *Exit : Exits)
    for (PHINode &Phi : Exit->phis())
      for (unsigned Index = Phi.getNumIncomingValues(); Index-- > 0;) {
        Value *Leaving = Copies.lookup(Phi.getIncomingValue(Index));
        Phi.addIncoming(Leaving ? Leaving : Phi.getIncomingValue(Index),
                        cast<BasicBlock>(Copies[Phi.getIncomingBlock(Index)]));
      }
  return Copy;
}

void testOnce(BasicBlock &Header, const LocalTests &Tests, FunctionAnalysisManager &Analyses) {
  Function &F = *Header.getParent();
  auto &Loops = Analyses.getResult<LoopAnalysis>(F);
  auto &Dominators = Analyses.getResult<DominatorTreeAnalysis>(F);
  auto &Evolution = Analyses.getResult<ScalarEvolutionAnalysis>(F);
  Loop &L = *Loops.getLoopFor(&Header);
  simplifyLoop(&L, &Dominators, &Loops, &Evolution, nullptr, nullptr, /*PreserveLCSSA=*/false);
  if (!L.isLoopSimplifyForm() || !L.isSafeToClone())
    return;
  formLCSSA(L, Dominators, &Loops, &Evolution);
  ScevExpander Expander(Evolution, "scan");
  IRBuilder<> Builder(L.getLoopPreheader()->getTerminator());
  SmallVector<Scan, 8> Scans = findScans(L, Evolution, Expander);
  const SCEV *Most = Evolution.getSymbolicMaxBackedgeTakenCount(&L);
  if (Scans.empty() || isa<SCEVCouldNotCompute>(Most) ||
      Evolution.getTypeSizeInBits(Most->getType()) > 64 ||
      !Expander.isSafeToExpandAt(Most, &*Builder.GetInsertPoint()))
    return;
  Value *Backedges = Builder.CreateFreeze(
      Expander.expandCodeFor(Evolution.getNoopOrZeroExtend(Most, Builder.getInt64Ty()), nullptr,
                             Builder.GetInsertPoint()));
  Value *Holds = Builder.CreateIsNotNeg(Backedges);
  for (Scan &Each : Scans)
    Holds = Builder.CreateAnd(emitTest(Each, Backedges, Expander, Builder, Tests), Holds);

  ValueToValueMapTy Copies;
  const Loop &Copy = copyLoop(L, Holds, Copies, Loops, Dominators);
  PHINode *Turn = PHINode::Create(Builder.getInt64Ty(), 2, "turn", Copy.getHeader()->begin());
  Builder.SetInsertPoint(Copy.getLoopLatch()->getTerminator());
  Turn->addIncoming(Builder.getInt64(0), Copy.getLoopPreheader());
  Turn->addIncoming(Builder.CreateNSWAdd(Turn, Builder.getInt64(1)), Copy.getLoopLatch());
  for (const Scan &Each : Scans) {
    auto *Access = cast<Instruction>(Copies[Each.Access]);
    Builder.SetInsertPoint(Access);
    Access->setOperand(isa<LoadInst>(Access) ? 0 : 1,
                       Builder.CreateInBoundsGEP(Builder.getInt8Ty(), Each.FirstHere,
                                                 Builder.CreateNSWMul(Turn, Each.StepValue)));
    Tests.markHarmless(*Access);
  }
}

} // namespace

void testScansOnce(Function &F, const LocalTests &Tests, FunctionAnalysisManager &Analyses) {
  SmallVector<BasicBlock *, 8> Headers;
  for (const Loop *L : Analyses.getResult<LoopAnalysis>(F).getLoopsInPreorder())
    if (L->isInnermost() && Headers.size() < MostLoops &&
        any_of(L->blocks(), [](const BasicBlock *Block) { return any_of(*Block, isGlobalAccess); }))
      Headers.push_back(L->getHeader());
  for (BasicBlock *Header : Headers) {
    testOnce(*Header, Tests, Analyses);
    Analyses.invalidate(F, PreservedAnalyses::none());
  }
}

} // namespace earth
