#include "interleave/Gathering.h"

#include "Compat.h"
#include "annotations/FarMarks.h"
#include "copy/AddedCalls.h"
#include "global/GlobalMemory.h"
#include "global/LocalTest.h"
#include "global/Neighbours.h"
#include "global/RemoteLoads.h"
#include "interleave/Interleave.h"
#include "interleave/Rounds.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace earth {
namespace {

// Over loopback TCP, random walks took 1.35 times as long with 2,048, and 1.08 with 4,096.
constexpr uint64_t MostLanes = 8192;
constexpr size_t MostCuts = 32;

// All that change from one iteration to the next, or only those that do not stream.
std::vector<LoadInst *> loadsOf(const LoopBody &Body, bool WithStreams) {
  auto &Evolution = Body.get<ScalarEvolutionAnalysis>();
  std::vector<LoadInst *> Loads = globalLoadsIn(Body.function());
  erase_if(Loads, [&](LoadInst *Load) {
    return !Body.loop().contains(Load) ||
           Evolution.isLoopInvariant(Evolution.getSCEV(Load->getPointerOperand()), &Body.loop()) ||
           (!WithStreams && streams(*Load, Body.loop(), Evolution));
  });
  return Loads;
}

// Whether an address or a branch of the iteration depends on it.
bool steers(LoadInst &Load, const Loop &L) {
  SmallSetVector<const Instruction *, 16> Dependent;
  Dependent.insert(&Load);
  for (size_t Index = 0; Index < Dependent.size(); ++Index)
    for (const User *U : Dependent[Index]->users()) {
      const auto *By = cast<Instruction>(U);
      if (L.contains(By) && (isa<LoadInst, BranchInst, SwitchInst>(By)))
        return true;
      Dependent.insert(By);
    }
  return false;
}

// The processor then hides a miss of the cache by itself. Rows of a sparse matrix are scanned so.
bool areCheapIfHere(const LoadGroup &Group, const LoopBody &Body) {
  return all_of(Group, [&](LoadInst *Load) {
    const auto *Steps = dyn_cast<SCEVAddRecExpr>(
        Body.get<ScalarEvolutionAnalysis>().getSCEV(Load->getPointerOperand()));
    return (Steps && Steps->isAffine() && isa<SCEVConstant>(Steps->getOperand(1))) ||
           !steers(*Load, Body.loop());
  });
}

// The lane then waits only if one of them is elsewhere.
void bypassIfHere(const LoadGroup &Group, const LocalTests &Tests) {
  IRBuilder<> Builder(Group.front());
  SmallVector<Value *, 4> Addresses;
  Instruction *IfHere = nullptr, *IfRemote = nullptr;
  SplitBlockAndInsertIfThenElse(Tests.findAll(Builder, Group, Addresses), Group.front(), &IfHere,
                                &IfRemote);
  Builder.SetInsertPoint(IfHere);
  for (const auto [Load, Address] : zip(Group, Addresses)) {
    PHINode *Either = PHINode::Create(Load->getType(), 2, "", Load->getParent()->begin());
    Load->replaceAllUsesWith(Either);
    moveBefore(*Load, *IfRemote);
    Either->addIncoming(Builder.CreateAlignedLoad(Load->getType(), Address, Load->getAlign()),
                        IfHere->getParent());
    Either->addIncoming(Load, IfRemote->getParent());
  }
}

std::vector<Cut> cutAt(ArrayRef<LoadGroup> Groups, const LoopBody &Body) {
  const LocalTests Tests(Body.function().getContext());
  for (const LoadGroup &Group : to_vector(make_filter_range(
           Groups, [&](const LoadGroup &Each) { return areCheapIfHere(Each, Body); })))
    bypassIfHere(Group, Tests);
  std::vector<Cut> Cuts;
  for (const LoadGroup &Group : Groups)
    Cuts.push_back({.Block = Group.front()->getParent()->splitBasicBlock(Group.front(), "gathered"),
                    .Gathered = Group});
  return Cuts;
}

Obstacle gather(const LoopBody &Body, const PartialLayout &Partial, const Subject &What,
                uint64_t &Lanes) {
  if (Obstacle Why = whyNotSuspended(Body))
    return Why;
  if (any_of(instructions(Body.function()),
             [&](Instruction &I) { return Body.tools().Summary.traitsOf(I) & Opaque; }))
    return Reason{"BetweenUnknownCalls", "it calls unknown code, which might hold a lock"};
  if (loadsOf(Body, /*WithStreams=*/false).empty())
    return Reason{"OpaqueCall",
                  "its remote accesses are copies, atomic, or in calls that cannot be inlined"};
  joinNeighbours(loadsOf(Body, /*WithStreams=*/true), Body.tools().Analyses);
  // A stream that had to wait would hold up all lanes, so those are cut too.
  const std::vector<LoadGroup> Groups = groupRemoteLoads(loadsOf(Body, /*WithStreams=*/true));
  if (Groups.size() > MostCuts)
    return Reason{"TooLarge", "it waits in over " + utostr(MostCuts) + " places"};
  Lanes = localBytes(Body) == 0 ? MostLanes : MostLanesWithLocals;
  const std::vector<Cut> Cuts = cutAt(Groups, Body);
  if (Obstacle Why = emitRounds(Body, isolateIteration(Body, Partial, Lanes), Cuts, Lanes))
    return Why;
  Body.tools().Report.threaded(What, "Gathered",
                               "gathered the remote reads of " + utostr(Lanes) +
                                   " iterations, which wait in " + utostr(Cuts.size()) +
                                   (Cuts.size() == 1 ? " place" : " places"));
  return std::nullopt;
}

} // namespace

GatheringLanes gatherInLanes(const EmittedLoop &Loop, const Subject &What, const Toolkit &Tools) {
  LoopBody Body(*Loop.Run, {}, ".gathering", Tools);
  if (prepareForLanes(Body, Loop.Partial))
    return {};
  removeFarMarks(Body.function());
  uint64_t Lanes = 0;
  if (const Obstacle Why = gather(Body, Loop.Partial, What, Lanes)) {
    Tools.Report.missed(What, "does not gather its remote reads", *Why);
    return {};
  }
  locateCalls(Body.function());
  Tools.changed(Body.function());
  markFinished(Body.function());
  return {&Body.keep(), Lanes};
}

} // namespace earth
