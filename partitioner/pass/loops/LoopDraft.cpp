#include "loops/LoopDraft.h"

#include "analysis/FailurePaths.h"
#include "analysis/Speculation.h"
#include "loops/Cells.h"
#include "loops/LoopIndependence.h"
#include "loops/Scratch.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;

namespace earth {
namespace {

// The body of a nested earth_forall stays a helper, and so can get threads of its own, unless it
// may take part in a reduction.
bool isPartOfIteration(CallBase &Call, const Loop &L, bool IsAnnotated, const Summaries &Summary) {
  const Function *Body = calledHelper(Call, Statement::Forall);
  if (!Body)
    return calledHelper(Call, Statement::Task) != nullptr;
  const auto MayWriteScalar = [](const Access &Touch) {
    const auto Anywhere = [](const Instruction &) { return true; };
    return Touch.Writes &&
           (!Touch.Pointer || (Touch.Bytes && isSameEachTime(Touch.Pointer, Anywhere)));
  };
  return !IsAnnotated || isForallLoop(L, *Body) || !Call.use_empty() ||
         any_of(Summary.effectsOf(Call).Accesses, MayWriteScalar);
}

} // namespace

Obstacle findLoopPiece(Loop &L, const LoopCandidate &Found, const Toolkit &Tools, Piece &Code) {
  Function &F = *L.getHeader()->getParent();
  auto &Dominators = Tools.get<DominatorTreeAnalysis>(F);
  auto &Loops = Tools.get<LoopAnalysis>(F);
  auto &Evolution = Tools.get<ScalarEvolutionAnalysis>(F);
  if (!L.getLoopPreheader() && !InsertPreheaderForLoop(&L, &Dominators, &Loops, nullptr, false))
    return Reason{"LoopShape", "it has several ways in"};
  formDedicatedExitBlocks(&L, &Dominators, &Loops, nullptr, false);
  formLCSSA(L, Dominators, &Loops, &Evolution);
  if (Found.What.Annotation)
    demoteValuesSeenByHandlers(L);
  Code.Before = L.getLoopPreheader();
  Code.Blocks.insert(L.block_begin(), L.block_end());
  Code.IsHopeful = Found.IsHopeful;
  if (Found.IsHopeful)
    Code.Failures = failureExits(L);
  findPrivateLocals(Code, Dominators);
  Obstacle Why =
      findBoundary(Code, Dominators, [&](Instruction &I) { return Tools.Summary.mayThrow(I); });
  addAllocationSizes(Code);
  return Why;
}

// Each step may change the draft's blocks, so the loop is found anew after each.
Obstacle prepareLoopDraft(Draft &Site, const Loop &L, const LoopCandidate &Found,
                          LoopShape &Shape) {
  const Summaries &Summary = Site.tools().Summary;
  const bool IsAnnotated = Found.What.Annotation.has_value();
  if (IsAnnotated)
    markLoopControl(Site.function());
  const bool Inlined = Site.inlineCalls([&](CallBase &Call) {
    return isPartOfIteration(Call, L, IsAnnotated, Summary) ||
           (Found.Writes && !IsAnnotated && hasVagueSummary(Call, Summary));
  });
  if (Inlined || Found.IsHopeful)
    Site.tidy();
  if (Obstacle Why = findLoopBlocks(Site, Shape))
    return Why;
  hoistFixedValues(Site, *Shape.Start, Loads::ForCells);
  if (Obstacle Why = findLoopBlocks(Site, Shape))
    return Why;
  if (promoteCells(Site, *Shape.Start))
    Site.tidy();
  if (Obstacle Why = findLoopBlocks(Site, Shape))
    return Why;
  // Addresses tell on which node an iteration belongs.
  if (!hoistFixedValues(Site, *Shape.Start,
                        IsAnnotated && !Found.IsGlobal ? Loads::ForTripCount : Loads::ForAddresses))
    return Reason{"UnknownOverlap", "an iteration may change the bounds of its inner loops"};
  if (Obstacle Why = findLoopBlocks(Site, Shape); Why || !mayHaveScratch(Site, Shape))
    return Why;
  assumeInnerLoopsEntered(Site, *Shape.Start);
  return findLoopBlocks(Site, Shape);
}

} // namespace earth
