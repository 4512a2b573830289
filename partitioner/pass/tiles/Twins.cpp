#include "tiles/Twins.h"

#include "Compat.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"

using namespace llvm;

namespace earth::tiles {
namespace {

// Null if it cannot be worked out there.
Value *expandAt(const SCEV *Of, Instruction &At, ScalarEvolution &Evolution) {
  const bool HasLeftLoop = SCEVExprContains(Of, [&](const SCEV *Part) {
    const auto *Steps = dyn_cast<SCEVAddRecExpr>(Part);
    return Steps && !Steps->getLoop()->contains(&At);
  });
  ScevExpander Expander(Evolution, "twin");
  return !HasLeftLoop && Expander.isSafeToExpandAt(Of, &At)
             ? Expander.expandCodeFor(Of, nullptr, &At)
             : nullptr;
}

bool replaceIfOfTwins(PHINode &Phi, ScalarEvolution &Evolution) {
  // One of a single value is how that leaves a loop, and would be put back.
  if (Phi.hasConstantValue() || !Evolution.isSCEVable(Phi.getType()))
    return false;
  const auto FormOf = [&](Value *Incoming) { return Evolution.getSCEV(Incoming); };
  if (!all_equal(map_range(Phi.incoming_values(), FormOf)))
    return false;
  Value *Merged =
      expandAt(FormOf(Phi.getIncomingValue(0)), *Phi.getParent()->getFirstInsertionPt(), Evolution);
  if (!Merged || Merged == &Phi)
    return false;
  Phi.replaceAllUsesWith(Merged);
  Phi.eraseFromParent();
  return true;
}

// Those that surely run once the block is entered, and find memory as it was then.
SmallVector<LoadInst *, 4> firstLoadsOfPointers(BasicBlock &Block) {
  SmallVector<LoadInst *, 4> Found;
  for (Instruction &I : Block) {
    if (I.mayHaveSideEffects())
      break;
    if (auto *Load = dyn_cast<LoadInst>(&I); Load && Load->getType()->isPointerTy())
      Found.push_back(Load);
  }
  return Found;
}

bool hoistTwinLoads(BasicBlock &Block, ScalarEvolution &Evolution) {
  auto *Branch = dyn_cast<BranchInst>(Block.getTerminator());
  if (!Branch || !Branch->isConditional() ||
      !all_of(successors(&Block), [](BasicBlock *Side) { return Side->getSinglePredecessor(); }))
    return false;
  for (LoadInst *One : firstLoadsOfPointers(*Branch->getSuccessor(0)))
    for (LoadInst *Other : firstLoadsOfPointers(*Branch->getSuccessor(1))) {
      const SCEV *Form = Evolution.getSCEV(One->getPointerOperand());
      if (!One->isSameOperationAs(Other) || Form != Evolution.getSCEV(Other->getPointerOperand()))
        continue;
      Value *Address = expandAt(Form, *Branch, Evolution);
      if (!Address)
        continue;
      LoadInst *Merged =
          IRBuilder<>(Branch).CreateAlignedLoad(One->getType(), Address, One->getAlign());
      Merged->setAAMetadata(One->getAAMetadata().merge(Other->getAAMetadata()));
      for (LoadInst *Twin : {One, Other}) {
        Twin->replaceAllUsesWith(Merged);
        Twin->eraseFromParent();
      }
      return true;
    }
  return false;
}

} // namespace

bool mergeTwins(Draft &Site, const Loop &Nest) {
  auto &Evolution = Site.get<ScalarEvolutionAnalysis>();
  const LoopInfo &Loops = Site.get<LoopAnalysis>();
  const auto Replace = [&](PHINode &Phi) { return replaceIfOfTwins(Phi, Evolution); };
  return any_of(Nest.blocks(), [&](BasicBlock *Block) {
    return (!Loops.isLoopHeader(Block) && any_of(Block->phis(), Replace)) ||
           hoistTwinLoads(*Block, Evolution);
  });
}

} // namespace earth::tiles
