#include "loops/LoopCandidate.h"

#include "analysis/FailurePaths.h"
#include "analysis/LibraryCalls.h"
#include "analysis/Movable.h"
#include "earth/abi.h"
#include "interleave/FarAccesses.h"

#include "llvm/Analysis/LoopInfo.h"

using namespace llvm;

namespace earth {
namespace {

constexpr size_t MostInstructions = 20000;

// The call of the body that earth_forall gave this loop, or of a task in it.
CallBase *findAnnotatedCall(const Loop &L, const LoopInfo &Loops) {
  CallBase *Task = nullptr;
  for (BasicBlock *Block : L.blocks()) {
    for (Instruction &I : *Block) {
      const Function *Body = calledHelper(I, Statement::Forall);
      if (Body && isForallLoop(L, *Body))
        return cast<CallBase>(&I);
      if (calledHelper(I, Statement::Task) && Loops.getLoopFor(Block) == &L)
        Task = cast<CallBase>(&I);
    }
  }
  return Task;
}

// A `break` or `return` that runs destructors first looks like `continue` until it is optimised.
bool exitDependsOn(const CallBase &Body, const Loop &L) {
  SmallSetVector<const Instruction *, 8> Dependent;
  Dependent.insert(&Body);
  for (size_t Index = 0; Index < Dependent.size(); ++Index)
    for (const User *U : Dependent[Index]->users())
      if (L.contains(cast<Instruction>(U)) && !isa<CallBase>(U))
        Dependent.insert(cast<Instruction>(U));
  return any_of(drop_begin(Dependent), [&](const Instruction *I) {
    return I->isTerminator() && any_of(successors(I), [&](const BasicBlock *Next) {
             return !L.contains(Next) && !isa<UnreachableInst>(Next->front());
           });
  });
}

// Beside its tasks, an earth_parallel block's statements run in order.
bool keepsOrderBesideTasks(Instruction &I, const Effects &Does) {
  return !calledHelper(I, Statement::Task) &&
         (Does.Traits != 0 || any_of(Does.Accesses, std::mem_fn(&Access::Writes)));
}

// Not the short loops within one look-up, nor a plain gather, whose misses the processor overlaps.
bool mayRepeatLookUps(const Loop &L, const Toolkit &Tools) {
  auto &Evolution = Tools.get<ScalarEvolutionAnalysis>(*L.getHeader()->getParent());
  const unsigned Most = Evolution.getSmallConstantMaxTripCount(&L);
  return Evolution.hasLoopInvariantBackedgeTakenCount(&L) &&
         (Most == 0 || Most > EARTH_MAX_LANES) && guessFarAccesses(L, Tools) > 1;
}

void considerHoping(LoopCandidate &Found, const Loop &L, const Summaries &Summary) {
  Found.HasFailureExits = !failureExits(L).empty();
  Found.IsHopeful = Found.Why.has_value();
  if (!Found.IsHopeful)
    return;
  const Blocks Usual = usualBlocks(L);
  if (!Usual.empty())
    Found.Why.reset();
  for (BasicBlock *Block : L.blocks())
    for (Instruction &I : *Block)
      if (!Found.Why && Usual.contains(Block))
        Found.Why = whyNotMovable(I, Summary.hopefulTraitsOf(I), /*Annotated=*/false, Summary);
}

} // namespace

LoopCandidate examineLoop(Loop &L, const Request &Asked, const Toolkit &Tools) {
  Function &F = *L.getHeader()->getParent();
  LoopCandidate Found;
  Found.What.In = &F;
  Found.What.Kind = "loop";
  Found.What.Location = L.getStartLoc();
  const CallBase *Annotated = findAnnotatedCall(L, Tools.get<LoopAnalysis>(F));
  if (Annotated) {
    Found.What.Annotation =
        calledHelper(*Annotated, Statement::Task) ? Statement::Task : Statement::Forall;
    Found.What.Place = helperPlace(*Annotated->getCalledFunction());
    if (exitDependsOn(*Annotated, L))
      Found.Why = Reason{"JumpOut", "a jump leaves its body, or its body decides when it ends"};
  }

  const bool IsForall = Found.What.Annotation == Statement::Forall;
  bool Recurs = false;
  size_t Size = 0;
  for (BasicBlock *Block : L.blocks()) {
    for (Instruction &I : *Block) {
      if (isSiteCode(I) || liesInEnding(&I))
        return Found;
      const Effects Does = Tools.Summary.effectsOf(I);
      Size += I.isDebugOrPseudoInst() ? 0 : 1;
      Recurs |= Asked.isRecursiveCall(I);
      Found.Waits |= (Does.Traits & Waits) != 0;
      Found.IsGlobal |= (Does.Traits & TouchesGlobal) != 0;
      Found.Writes |= any_of(Does.Accesses, std::mem_fn(&Access::Writes));
      if (!Found.Why)
        Found.Why = whyNotMovable(I, Does.Traits & ~(IsForall ? InOrder : 0U), Annotated != nullptr,
                                  Tools.Summary);
      if (!Found.Why && Found.What.Annotation == Statement::Task && keepsOrderBesideTasks(I, Does))
        Found.Why = Reason{"Ordered", "other statements in its loop must run in order"};
    }
  }
  if (!Annotated && !Found.Waits && !Found.IsGlobal && Tools.Automatic &&
      Asked.How == Launch::Guarded)
    considerHoping(Found, L, Tools.Summary);
  if (!Found.Why && Size > MostInstructions)
    Found.Why = Reason{"TooLarge", "it has too many instructions"};
  Found.Wanted = (Tools.Automatic || Annotated || Found.Waits) && (Recurs || !Asked.Recursion);
  if (!Found.Wanted && !Found.Why && !Found.IsGlobal && Asked.LooksForMisses)
    Found.Wanted = Found.IsOnlyForLanes = mayRepeatLookUps(L, Tools);
  return Found;
}

} // namespace earth
