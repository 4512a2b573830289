#include "loops/LoopAttempt.h"

#include "Compat.h"
#include "analysis/Aliasing.h"
#include "analysis/Movable.h"
#include "emit/SiteEntry.h"
#include "failures/Undo.h"
#include "global/GlobalLoop.h"
#include "interleave/FarAccesses.h"
#include "interleave/Interleave.h"
#include "kernels/Kernel.h"
#include "loops/CarriedLoads.h"
#include "loops/LoopDraft.h"
#include "loops/LoopEmission.h"
#include "loops/LoopIndependence.h"
#include "loops/LoopPartition.h"
#include "loops/Turns.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/LoopInfo.h"

using namespace llvm;

namespace earth {
namespace {

constexpr unsigned MostExtensions = 6;
// Fewer short iterations, with no annotation, are not worth a message to every node.
constexpr uint64_t FewestGlobalIterations = 256;

Reason tooLittleWork() { return {"NoGain", "it has too little work to pay for threads"}; }

Reason mayFail() { return {"MayFail", "an iteration may fail"}; }

// As the step of a std::map's iterator is.
bool isDeclarationCall(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  return Call && Call->getCalledFunction() && Call->getCalledFunction()->isDeclaration();
}

// One attempt on one loop. If it declines, it has done no more to the user's function than put the
// loop in canonical form.
class LoopThreader {
public:
  LoopThreader(Loop &L, LoopCandidate Found, const Request &Asked, const Toolkit &Tools)
      : L(L), F(*L.getHeader()->getParent()), Found(std::move(Found)), Asked(Asked), Tools(Tools) {}

  LoopAttempt attempt(Outcome *Made) {
    Obstacle Why = run(Made);
    return {std::move(Why), Found.What, Doubtful, Size};
  }

private:
  Obstacle run(Outcome *Made) {
    if (isPlainlyTooSmall())
      return noGain(tooLittleWork());
    if (Obstacle Why = findLoopPiece(L, Found, Tools, Code))
      return Why;
    const CarriedLoads Carried(L, Tools);
    Draft Site(Code, Tools);
    Carried.reloadIn(Site);
    if (Obstacle Why = prepareLoopDraft(Site, L, Found, Shape))
      return Why;
    if (Obstacle Why = takeApart(Site))
      return Why;
    const LoopCosts Costs = estimateCosts(Site);
    if (Costs.Issue && !Costs.Waits && 2 * *Costs.Issue > Costs.Work.planned())
      return carriedValue();

    Footprints Prints(Site.get<ScalarEvolutionAnalysis>(), *Shape.Start, Shape.L, Shape.Backedges);
    OverlapTests Tests(Prints);
    const Independence Verdict = prove(Site, Prints, Tests);
    if (Verdict.Why)
      return Verdict.Why;

    const LoopPartition Planned = partitionLoop(Costs, Tools.Target);
    if (Made)
      Tools.Report.partitioned(Found.What, Planned.Typical, Planned.FewestIterations.has_value());
    if (!Planned.FewestIterations)
      return noGain(tooLittleWork());
    if (!Made) {
      Size = estimateGrowth(Site, Tests, !whyOnlyInChunks() && mayMiss(),
                            !whyOnlyInChunks() && Shape.Backedges && !Found.IsHopeful);
      return std::nullopt;
    }
    chooseMethod(Ordered, Site, Shape,
                 [&](const Access &Touch) { return scratchOf(Touch, Scratches) != nullptr; });
    Doubtful =
        Verdict.Doubtful || Found.IsHopeful || !Verdict.Watched.empty() || !Scratches.empty();
    report(Tests, Verdict);
    emit(Site, {Prints, Tests, Verdict.Written, Verdict.Watched}, Costs, *Planned.FewestIterations,
         *Made);
    if (Asked.How == Launch::Guarded)
      Carried.sinkFirstLoads(Site);
    return std::nullopt;
  }

  bool isAnnotated() const { return Found.What.Annotation.has_value(); }

  // An annotation that is true but not worth using deserves no warning.
  Reason noGain(Reason Why) {
    Found.What.Annotation.reset();
    return Why;
  }

  uint64_t mostIterations(const Loop &Of, ScalarEvolution &Evolution) const {
    const unsigned Most = Evolution.getSmallConstantMaxTripCount(&Of);
    return Most == 0 ? ManyIterations : std::min<uint64_t>(Most, ManyIterations);
  }

  bool isPlainlyTooSmall() const {
    const uint64_t Most = mostIterations(L, Tools.get<ScalarEvolutionAnalysis>(F));
    const double Each = Tools.Costs.ofBlocks(L.getBlocks(), &L).planned();
    return Most < 2 || (!Found.Waits && !(Found.IsGlobal && isAnnotated()) &&
                        Each * static_cast<double>(Most) < Tools.Target.launch_cost);
  }

  // Into reductions, an ordered part, a recurrence and the work.
  Obstacle takeApart(Draft &Site) {
    SmallVector<Instruction *, 2> Seeds;
    for (BasicBlock *Block : Shape.Iteration)
      for (Instruction &I : *Block) {
        const unsigned Own = Tools.Summary.traitsOf(I);
        Traits |= Own;
        if (Own & InOrder)
          Seeds.push_back(&I);
        // A callee's hopeful copy may hold a site that has been threaded since its summary.
        if (Obstacle Why = Found.IsHopeful && (Own & Obstacles)
                               ? whyNotMovable(I, Own, false, Tools.Summary)
                               : std::nullopt)
          return Why;
      }
    classifyCarriedValues(Site, Shape, isAnnotated());
    if (Asked.How != Launch::Polled)
      Ordered = findOrderedPart(Site, Shape, Seeds);
    countLoop(Site, Shape);
    if (!Shape.Backedges)
      Issuing = findRecurrence(Shape);
    if (Obstacle Why = checkRecurrence(Site))
      return Why;
    const auto IsSalvaged = [](const LoopReduction &Sum) { return !Sum.Salvages.empty(); };
    if (Asked.How == Launch::Polled && any_of(Shape.Reductions, IsSalvaged))
      return Reason{"UsedAfterThrow", "a variable that it sets could be read after an exception"};
    return std::nullopt;
  }

  // A few accesses that are in the way, such as a histogram's, may join the ordered part.
  Independence prove(Draft &Site, Footprints &Prints, OverlapTests &Tests) {
    if (Shape.Backedges && !Code.MayThrow && !Found.IsGlobal && mayHaveScratch(Site, Shape))
      Scratches = findScratch(Site, Shape, Prints, Tests);
    const OverlapTests OfScratch = Tests;
    const bool MayWatch =
        !isAnnotated() && !Found.Waits && !Found.IsGlobal && Asked.How == Launch::Guarded;
    const IndependenceQuery Query{Site,      Shape,         Issuing, Ordered,
                                  Scratches, isAnnotated(), MayWatch};
    Independence First = checkIndependence(Query, Prints, Tests);
    const auto IsIssued = [&](Instruction *I) { return Issuing.Needed.contains(I); };
    Independence Latest = First;
    for (unsigned Round = 0; Latest.Why; ++Round) {
      if (Round == MostExtensions || Asked.How == Launch::Polled ||
          any_of(Latest.InTheWay, IsIssued) ||
          !extendOrderedPart(Ordered, Site, Shape, Latest.InTheWay))
        return First;
      Tests = OfScratch;
      Latest = checkIndependence(Query, Prints, Tests);
      Latest.Doubtful = true;
    }
    return Latest;
  }

  Reason carriedValue() {
    if (Ordered.LacksWork)
      return noGain({"NoGain", "it has too little work beside what must be combined in order"});
    if (any_of(Shape.Unsolved, [](PHINode *Phi) { return Phi->getType()->isFloatingPointTy(); }))
      return {"FloatingPointRecurrence",
              "a floating-point value passes from each iteration to the next"};
    return {"Recurrence", "each iteration needs a value or a decision from the one before"};
  }

  // The recurrence runs twice, and ahead of the work, so it may do nothing but compute and read.
  Obstacle checkRecurrence(Draft &Site) {
    Aliasing Alias(Site);
    for (BasicBlock *Block : Shape.Iteration) {
      for (Instruction &I : *Block) {
        if (!Issuing.Needed.contains(&I))
          continue;
        const Effects Does = Tools.Summary.effectsOf(I);
        const bool IsPure = isAnnotated() && !I.mayWriteToMemory() && !I.mayThrow();
        const auto IsOrdered = [&](const Access &Touch) {
          return Touch.Writes || (Touch.Pointer && Alias.isLocal(Touch));
        };
        if ((Does.Traits != 0 && !IsPure) || any_of(Does.Accesses, IsOrdered) ||
            isa<InvokeInst, LandingPadInst, AllocaInst>(I))
          return carriedValue();
      }
    }
    // An inner loop in the recurrence may be all the work there is, unless the rest is a recursion.
    const auto IsIssued = [&](Instruction &I) {
      return Issuing.Needed.contains(&I) && !isDeclarationCall(I);
    };
    if (!Asked.Recursion && !Tools.Costs.ofBlocks(Shape.L->getBlocks(), Shape.L, IsIssued).Bounded)
      return carriedValue();
    if (any_of(Issuing.Needed, [&](const Instruction *I) { return Asked.isRecursiveCall(*I); }))
      return carriedValue();
    return std::nullopt;
  }

  LoopCosts estimateCosts(Draft &Site) const {
    LoopCosts Costs;
    Costs.Work = Tools.Costs.ofBlocks(Shape.L->getBlocks(), Shape.L);
    Costs.Waits = Found.Waits || (Found.IsGlobal && Shape.Backedges);
    Costs.MostIterations =
        std::max<uint64_t>(2, mostIterations(*Shape.L, Site.get<ScalarEvolutionAnalysis>()));
    const auto IsNeeded = [&](Instruction &I) { return Issuing.Needed.contains(&I); };
    if (!Shape.Backedges)
      Costs.Issue = Tools.Costs.ofBlocks(Shape.L->getBlocks(), Shape.L, IsNeeded).Cycles;
    return Costs;
  }

  void report(const OverlapTests &Tests, const Independence &Verdict) const {
    std::string Text = "threaded loop";
    if (const size_t Count = Shape.Reductions.size())
      Text += ", with " + utostr(Count) + (Count == 1 ? " reduction" : " reductions");
    if (!Ordered.empty())
      Text +=
          Ordered.How == OrderedPart::InTurn ? ", taking turns" : ", with a part replayed in order";
    if (!Scratches.empty())
      Text += ", with private scratch";
    if (!Shape.Backedges)
      Text += ", issued by its recurrence";
    if (Tests.size() > 0)
      Text += ", if its memory does not overlap at run time";
    if (Found.Waits)
      Text += ", with split-phase calls";
    if (!Verdict.Watched.empty())
      Text += ", watching its reads";
    if (Found.IsHopeful || !Verdict.Watched.empty())
      Text += ", undone if it fails";
    Tools.Report.threaded(Found.What, "ThreadedLoop", Text);
  }

  std::vector<Access> accessesOutsideLoop(Draft &Site) const {
    SmallVector<BasicBlock *, 8> Outside;
    copy_if(make_pointer_range(Site.function()), std::back_inserter(Outside),
            [&](BasicBlock *Block) { return !Shape.Iteration.contains(Block); });
    return accessesIn(Outside, Tools.Summary);
  }

  // Kernels and interleaving run the iterations of one chunk in no order.
  Obstacle whyOnlyInChunks() const {
    if (!Ordered.empty())
      return Reason{"Ordered", "a part of it runs in order"};
    if (!Scratches.empty())
      return Reason{"SharedWrite", "its iterations use one array as scratch"};
    return Traits & EndsItsOwnWay ? Obstacle(mayFail()) : std::nullopt;
  }

  bool mayMiss() const {
    return Tools.Interleaves && Asked.How == Launch::Guarded && !Found.Waits && !Found.IsGlobal &&
           guessFarAccesses(*Shape.L, Tools) > 0;
  }

  Obstacle whyNotOnOtherNodes() const {
    if (!Shape.Backedges)
      return Reason{"Recurrence", "the number of its iterations is not known when it starts"};
    if (Asked.How != Launch::Guarded)
      return Reason{"Recursion", "it is part of a recursion"};
    if (!Ordered.empty() && Ordered.How == OrderedPart::InTurn)
      return Reason{"Ordered", "its iterations take turns"};
    const auto MayFail = [&](Instruction &I) {
      return !Ordered.contains(&I) && (Tools.Summary.traitsOf(I) & (MayThrow | Ends | UsesErrno));
    };
    if (any_of(Shape.Iteration, [&](BasicBlock *Block) { return any_of(*Block, MayFail); }) ||
        any_of(Shape.Reductions, [](const LoopReduction &Sum) { return !Sum.Salvages.empty(); }))
      return mayFail();
    return std::nullopt;
  }

  struct Proof {
    Footprints &Prints;
    const OverlapTests &Tests;
    ArrayRef<Footprint> Written;
    const Watch &Watched;
  };

  void emit(Draft &Site, const Proof &Proved, const LoopCosts &Costs, uint64_t Fewest,
            Outcome &Made) {
    const bool IsGuarded = Asked.How == Launch::Guarded;
    Value *Weight = IsGuarded && !Found.Waits && Shape.Backedges
                        ? expandTripCount(L, *Code.Before->getTerminator(), Tools)
                        : nullptr;
    std::optional<GlobalLoop> Across;
    if (Found.IsGlobal)
      Across.emplace(Site, Shape, Ordered, whyNotOnOtherNodes());
    if (Across && Across->waits())
      Traits |= Waits;
    Value *Apart = Proved.Tests.expand();
    std::optional<UndoTable> Saved;
    if (Found.IsHopeful || !Proved.Watched.empty())
      Saved = expandUndo(Proved.Prints, Proved.Written);
    if (!Proved.Watched.empty())
      Proved.Watched.insert(Site, Proved.Prints, *Shape.L);
    SmallVector<ScratchCopy, 1> Copies;
    for (const Scratch &Array : Scratches)
      Copies.push_back(redirectScratch(Array, Shape, Proved.Prints));
    const Counting Counted = expandCounting(Site, Shape);
    if (Ordered.How == OrderedPart::InTurn)
      markTurns(Shape, Ordered, isAnnotated());
    const Obstacle NotInLanes = whyOnlyInChunks();
    const bool MayMiss = mayMiss();
    for (Value *Condition : {Apart, Counted.Holds})
      if (Condition)
        Site.refuseUnless(Condition, Shape.Start);
    const SitePlan::Head Head{
        &F,
        sourcePlace(F, Found.What.Location),
        Asked.How,
        Traits,
        IsGuarded && !(Weight && Costs.Work.Bounded),
        isAnnotated(),
        Across && Weight && Costs.Work.Bounded && !isAnnotated() ? FewestGlobalIterations : 0};
    SiteKernel Kernel{.HostAccesses = accessesOutsideLoop(Site), .MayGiveWay = Doubtful};
    EmittedLoop Emitted = emitLoop(Site, {Shape, Issuing, Counted, Ordered, Copies}, Head, Fewest);
    lowerWatch(*Emitted.Run);
    if (Saved)
      launchHopefully(Site, *Saved);
    if (Across)
      Across->finish(Emitted, Found.What, /*MayHaveLanes=*/!NotInLanes && !Asked.InsideChunk);
    // Inside a chunk, the loop around it has had its chance.
    if (Tools.Kernels && !Across && IsGuarded && !Asked.InsideChunk) {
      if (NotInLanes || Saved || (Traits & Ends))
        Tools.Report.missed(Found.What, "kept off the GPU", NotInLanes.value_or(mayFail()));
      else if (!isAnnotated() && !Tools.Room.allowsKernel(F, *L.getHeader()))
        Tools.Report.missed(Found.What, "kept off the GPU", Allowance::noRoom());
      else
        Kernel.Launchable = emitKernel(Emitted, Found.What, Tools);
    }
    if (MayMiss && NotInLanes)
      Tools.Report.missed(Found.What, "not interleaved", *NotInLanes);
    else if (MayMiss)
      interleaveLoop(Emitted, Found.What, Tools);
    enterSite(Site, Emitted.Plan, Asked.How, Weight, Kernel);
    Made.Chunks.push_back(Emitted.Run);
    if (!Doubtful)
      Made.cover(Code.Blocks.getArrayRef());
  }

  Loop &L;
  Function &F;
  LoopCandidate Found;
  const Request &Asked;
  const Toolkit &Tools;
  Piece Code;
  LoopShape Shape;
  Slice Issuing;
  OrderedPart Ordered;
  SmallVector<Scratch, 1> Scratches;
  unsigned Traits = 0;
  bool Doubtful = false;
  Growth Size;
};

} // namespace

LoopAttempt attemptLoop(Loop &L, LoopCandidate Found, const Request &Asked, const Toolkit &Tools,
                        Outcome *Made) {
  if (!Found.IsHopeful && Found.HasFailureExits) {
    // A recurrence that can tell when the loop fails has nothing to undo.
    if (LoopAttempt Plain = LoopThreader(L, Found, Asked, Tools).attempt(Made); !Plain.Why)
      return Plain;
    Found.IsHopeful = true;
  }
  return LoopThreader(L, std::move(Found), Asked, Tools).attempt(Made);
}

} // namespace earth
