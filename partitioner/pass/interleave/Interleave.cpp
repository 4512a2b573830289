#include "interleave/Interleave.h"

#include "annotations/FarMarks.h"
#include "copy/AddedCalls.h"
#include "earth/abi.h"
#include "interleave/Branchless.h"
#include "interleave/Rounds.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace earth {
namespace {

constexpr unsigned MostInstructions = 3000;
constexpr size_t MostFarAccesses = 24;
// Of one lane. The stack holds that for each of 64.
constexpr uint64_t MostLocalBytes = 1024;

void inlineCallees(const LoopBody &Body) {
  const Summaries &Summary = Body.tools().Summary;
  Body.inlineCalls(MostInstructions, [&](CallBase &Call) {
    return canInline(Call) && !Summary.isRecursive(*Call.getCalledFunction()) &&
           !Summary.effectsOf(Call).Accesses.empty();
  });
}

// Whether an exception may leave the body at `I`, or be handled in an iteration. One that meets
// `noexcept` does neither, since it ends the program.
bool isOnPathOfException(Instruction &I, const LoopBody &Body) {
  if (isa<InvokeInst, ResumeInst>(I))
    return I.mayThrow();
  return I.isEHPad() ? Body.loop().contains(&I) : Body.tools().Summary.mayThrow(I);
}

// Two such calls may take a lock and release it, or pass something through a thread-local variable.
// No other iteration may come between them.
void dropThoseBetweenUnknownCalls(const LoopBody &Body, std::vector<FarAccess> &Far) {
  SmallVector<const Instruction *, 4> Unknown;
  for (Instruction &I : instructions(Body.function()))
    if ((Body.tools().Summary.traitsOf(I) & Opaque) && !cast<CallBase>(I).doesNotReturn())
      Unknown.push_back(&I);
  const SmallPtrSet<BasicBlock *, 1> NextIteration{Body.loop().getLoopLatch()};
  const auto Reaches = [&](const Instruction *From, const Instruction *To) {
    const bool IsLaterInBlock = From->getParent() == To->getParent() && !To->comesBefore(From);
    SmallVector<BasicBlock *, 4> Next(successors(const_cast<BasicBlock *>(From->getParent())));
    return IsLaterInBlock ||
           (!Next.empty() && !NextIteration.contains(From->getParent()) &&
            isPotentiallyReachableFromMany(Next, To->getParent(), &NextIteration));
  };
  erase_if(Far, [&](const FarAccess &Access) {
    return any_of(Unknown,
                  [&](auto *Call) { return Call != Access.At && Reaches(Call, Access.At); }) &&
           any_of(Unknown, [&](auto *Call) { return Reaches(Access.At, Call); });
  });
}

Obstacle interleave(const LoopBody &Body, ArrayRef<FarAccess> Far, const PartialLayout &Partial,
                    Subject What) {
  if (Obstacle Why = whyNotSuspended(Body))
    return Why;
  if (Far.size() > MostFarAccesses)
    return Reason{"TooLarge", "it has over " + utostr(MostFarAccesses) + " accesses that may miss"};
  const Partition Threads = partitionIteration(Body, Far);
  const std::vector<Cut> Cuts = makeCuts(Body, Far, Threads);
  uint64_t Lanes = EARTH_MAX_LANES;
  if (Obstacle Why = emitRounds(Body, isolateIteration(Body, Partial, Lanes), Cuts, Lanes))
    return Why;
  removeBranches(Body.function(), Body.tools());
  locateCalls(Body.function());
  What.Kind = "iteration";
  Body.tools().Report.partitioned(What, Threads, /*IsUsed=*/true);
  Body.tools().Report.threaded(What, "Interleaved",
                               "interleaved the loop's iterations, which wait for memory in " +
                                   utostr(Cuts.size()) + (Cuts.size() == 1 ? " place" : " places"));
  return std::nullopt;
}

} // namespace

Obstacle whyNotSuspended(const LoopBody &Body) {
  for (Instruction &I : instructions(Body.function())) {
    // A later iteration might throw while earlier ones have yet to finish.
    if (isOnPathOfException(I, Body))
      return Reason{"MayThrow", "it may throw"};
    if ((Body.tools().Summary.traitsOf(I) & UsesErrno) || (isa<CallBase>(I) && isSiteCode(I)) ||
        (isa<CallBase>(I) && cast<CallBase>(I).getCalledOperand()->getName() == "earth_read_errno"))
      return Reason{"UsesErrno", "it uses errno"};
  }
  const std::optional<uint64_t> Bytes = localBytes(Body);
  if (!Bytes)
    return Reason{"TooLarge", "it has an array of variable length"};
  if (*Bytes > MostLocalBytes)
    return Reason{"TooLarge", "its local variables take over " + utostr(MostLocalBytes) + " bytes"};
  return std::nullopt;
}

Obstacle prepareForLanes(const LoopBody &Body, const PartialLayout &Partial) {
  storePartialOnce(Body, Partial);
  inlineCallees(Body);
  return Body.normalise();
}

void interleaveLoop(EmittedLoop &Loop, const Subject &What, const Toolkit &Tools) {
  LoopBody Body(*Loop.Run, {}, ".interleaved", Tools);
  if (prepareForLanes(Body, Loop.Partial))
    return;
  std::vector<FarAccess> Far = findFarAccesses(Body.loop(), Tools);
  if (Far.empty())
    return;
  dropThoseBetweenUnknownCalls(Body, Far);
  if (Far.empty())
    return Tools.Report.missed(
        What, "not interleaved",
        Reason{"BetweenUnknownCalls",
               "it may miss only between calls of unknown code, which might hold a lock"});
  removeFarMarks(Body.function());
  if (const Obstacle Why = interleave(Body, Far, Loop.Partial, What))
    return Tools.Report.missed(What, "not interleaved", *Why);
  markFinished(Body.function());
  Loop.Plan.addInterleaved(Body.keep());
}

} // namespace earth
