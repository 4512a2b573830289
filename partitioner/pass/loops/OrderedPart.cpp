#include "loops/OrderedPart.h"

#include "Compat.h"
#include "analysis/Aliasing.h"
#include "earth/abi.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/PostDominators.h"

using namespace llvm;

namespace earth {
namespace {

// Writing a value to the log and reading it back.
constexpr double LogCycles = 5;
// With less work than this for each cycle in order, two EUs would gain next to nothing.
constexpr double LeastWorkRatio = 2.5;

// In instructions, with its phis. More than this is no plain sum.
constexpr size_t LongestSum = 5;

using Members = SmallSetVector<Instruction *, 16>;

class Finder {
public:
  Finder(Draft &Site, LoopShape &Shape) : Site(Site), Shape(Shape), Costs(Site.tools().Costs) {}

  OrderedPart run(ArrayRef<Instruction *> Seeds) {
    for (PHINode *Phi : Shape.Unsolved) {
      OrderedPart Grown = Part;
      if (Part.contains(Phi) || !addDependents(Grown, Phi))
        continue;
      if (isCheap(Grown, {}))
        Part = std::move(Grown);
      else if (Phi->getType()->isFloatingPointTy() &&
               all_of(drop_begin(Grown.Members, Part.Members.size()),
                      IsaPred<PHINode, FPMathOperator>))
        Part.LacksWork |= Grown.Members.size() - Part.Members.size() <= LongestSum;
    }
    if (!Seeds.empty())
      addSeeds(Seeds);
    for (PHINode &Phi : Shape.Header->phis())
      if (Part.contains(&Phi))
        Part.Phis.push_back(&Phi);
    erase_if(Shape.Reductions, [&](const LoopReduction &Sum) { return Part.contains(Sum.Phi); });
    for (auto *Phis : {&Shape.Carried, &Shape.Unsolved})
      erase_if(*Phis, [&](PHINode *Phi) { return Part.contains(Phi); });
    return std::move(Part);
  }

  bool extend(OrderedPart &Known, ArrayRef<Instruction *> Accesses) const {
    OrderedPart Grown = Known;
    const auto Add = [&](Instruction *I) {
      return isa<LoadInst, StoreInst>(I) && Shape.L->contains(I) && addDependents(Grown, I);
    };
    const auto IsNewPhi = [&](PHINode &Phi) {
      return Grown.contains(&Phi) && !Known.contains(&Phi);
    };
    if (!all_of(Accesses, Add) || Grown.Members.size() == Known.Members.size() ||
        any_of(Shape.Header->phis(), IsNewPhi) || !isCheap(Grown, {}))
      return false;
    Known = std::move(Grown);
    return true;
  }

private:
  void addSeeds(ArrayRef<Instruction *> Seeds) {
    OrderedPart Grown = Part;
    if (all_of(Seeds, [&](Instruction *Seed) { return addDependents(Grown, Seed); }) &&
        isCheap(Grown, Seeds)) {
      Part = std::move(Grown);
      return;
    }
    // The work needs what they compute, so they stay in their place.
    Part.How = OrderedPart::InTurn;
    Members Dependent(Seeds.begin(), Seeds.end());
    for (size_t Index = 0; Index < Dependent.size(); ++Index)
      addUsers(Dependent, *Dependent[Index]);
    Part.Members.insert(Seeds.begin(), Seeds.end());
    for (PHINode *Phi : Shape.Unsolved)
      if (Dependent.contains(Phi))
        Part.Members.insert(Phi);
  }

  void addUsers(Members &To, Instruction &Of) const {
    for (User *U : Of.users())
      if (Shape.contains(*cast<Instruction>(U)))
        To.insert(cast<Instruction>(U));
  }

  // By data and by control. Returns false if the loop's end depends on it.
  bool addDependents(OrderedPart &To, Instruction *First) const {
    size_t Index = To.Members.size();
    for (To.Members.insert(First); Index < To.Members.size(); ++Index) {
      Instruction &I = *To.Members[Index];
      addUsers(To.Members, I);
      if (isa<InvokeInst>(I) || !Shape.L->contains(&I))
        To.How = OrderedPart::InTurn;
      else if (I.getNumOperands() > 1 && I.isTerminator() && !addControlled(To, I))
        return false;
    }
    return true;
  }

  bool addControlled(OrderedPart &To, Instruction &Branch) const {
    const DomTreeNode *Node = Site.get<PostDominatorTreeAnalysis>().getNode(Branch.getParent());
    BasicBlock *Join = Node && Node->getIDom() ? Node->getIDom()->getBlock() : nullptr;
    if (!Join || !Shape.L->contains(Join))
      return false;
    To.Joins[&Branch] = Join;
    SmallSetVector<BasicBlock *, 8> Controlled(succ_begin(&Branch), succ_end(&Branch));
    for (size_t Index = 0; Index < Controlled.size(); ++Index) {
      BasicBlock *Block = Controlled[Index];
      if (Block == Shape.Header || !Shape.L->contains(Block))
        return false;
      for (Instruction &I : *Block)
        if (Block != Join || isa<PHINode>(I))
          To.Members.insert(&I);
      if (Block != Join)
        Controlled.insert(succ_begin(Block), succ_end(Block));
    }
    return true;
  }

  Cost costOf(function_ref<bool(Instruction &)> Counts) const {
    return Costs.ofBlocks(Shape.L->getBlocks(), Shape.L, Counts);
  }

  bool isCheap(const OrderedPart &Tried, ArrayRef<Instruction *> Seeds) const {
    const Cost Work = costOf([&](Instruction &I) { return !Tried.contains(&I); });
    Cost Ordered =
        costOf([&](Instruction &I) { return Tried.contains(&I) && !is_contained(Seeds, &I); });
    for (BasicBlock *Block : Shape.L->blocks()) {
      const auto Logged = count_if(*Block, [&](Instruction &I) {
        return !Tried.contains(&I) && any_of(I.users(), [&](User *U) { return Tried.contains(U); });
      });
      if (Logged == 0)
        continue;
      const Cost All = Costs.ofBlocks(Block, Shape.L);
      const Cost Once = Costs.ofBlocks(Block, Site.get<LoopAnalysis>().getLoopFor(Block));
      Ordered.Cycles +=
          LogCycles * static_cast<double>(Logged) * All.Cycles / std::max(1.0, Once.Cycles);
    }
    // Global memory waits only if it is elsewhere, so a long ordered part would outweigh it.
    const bool Waits = any_of(Shape.L->blocks(), [&](BasicBlock *Block) {
      return any_of(*Block, [&](Instruction &I) {
        const unsigned Traits = Tried.contains(&I) ? 0 : Site.tools().Summary.traitsOf(I);
        return Traits & TouchesGlobal ? Ordered.Bounded : (Traits & earth::Waits) != 0;
      });
    });
    return Waits || (Ordered.Bounded && !Work.Bounded) ||
           (LeastWorkRatio * Ordered.Cycles <= Work.Cycles && (Ordered.Bounded || !Work.Bounded));
  }

  Draft &Site;
  LoopShape &Shape;
  CostModel &Costs;
  OrderedPart Part;
};

// A value is logged at the end of its block, which is too soon for the result of an invoke.
void nameResultsOfInvokes(const OrderedPart &Part, const LoopShape &Shape) {
  for (BasicBlock *Block : Shape.L->blocks()) {
    auto *Invoke = dyn_cast<InvokeInst>(Block->getTerminator());
    if (!Invoke || none_of(Invoke->users(), [&](User *U) { return Part.contains(U); }) ||
        !Invoke->getNormalDest()->getSinglePredecessor())
      continue;
    auto *Result = new FreezeInst(Invoke, "", Invoke->getNormalDest()->getFirstInsertionPt());
    Invoke->replaceUsesWithIf(
        Result, [&](Use &U) { return Part.contains(U.getUser()) && !isa<PHINode>(U.getUser()); });
  }
}

bool canBeLogged(const Instruction *I) {
  const TypeSize Size = I->getDataLayout().getTypeStoreSize(I->getType());
  return !I->isTerminator() && !Size.isScalable() && Size <= EARTH_MAX_LOG_ITEM;
}

// A replay comes after the whole of the work, and after that of some later iterations.
bool canTouchMemoryLate(const OrderedPart &Part, Draft &Site, const LoopShape &Shape,
                        function_ref<bool(const Access &)> IsShortLived) {
  const Summaries &Summary = Site.tools().Summary;
  std::vector<Access> Late = accessesIn(Shape.Iteration.getArrayRef(), Summary);
  std::vector<Access> Work = Late;
  erase_if(Late, [&](const Access &Touch) { return !Part.contains(Touch.At); });
  erase_if(Work, [&](const Access &Touch) { return Part.contains(Touch.At); });
  const bool LendsLocal = any_of(Site.function().getEntryBlock(), [](Instruction &I) {
    return isa<AllocaInst>(I) && mayBeCaptured(&I);
  });
  Aliasing Alias(Site);
  return none_of(Late, [&](const Access &Touch) {
    return IsShortLived(Touch) || Alias.mayBeLocal(Touch, LendsLocal) ||
           any_of(Work, [&](const Access &Other) {
             return (Touch.Writes || Other.Writes) && Shape.mayFollow(*Touch.At, *Other.At) &&
                    Alias.mayOverlap(Touch, Other);
           });
  });
}

// The work of an iteration that fails is not replayed, so no ordered effect may be owed.
bool mayLoseEffects(const OrderedPart &Part, const LoopShape &Shape, const Summaries &Summary) {
  return any_of(Part.Members, std::mem_fn(&Instruction::mayHaveSideEffects)) &&
         any_of(Shape.Iteration, [&](BasicBlock *Block) {
           return any_of(*Block, [&](Instruction &I) {
             return !Part.contains(&I) && (Summary.traitsOf(I) & (MayThrow | Ends));
           });
         });
}

} // namespace

OrderedPart findOrderedPart(Draft &Site, LoopShape &Shape, ArrayRef<Instruction *> Seeds) {
  return Finder(Site, Shape).run(Seeds);
}

bool extendOrderedPart(OrderedPart &Part, Draft &Site, LoopShape &Shape,
                       ArrayRef<Instruction *> Accesses) {
  return Finder(Site, Shape).extend(Part, Accesses);
}

void chooseMethod(OrderedPart &Part, Draft &Site, const LoopShape &Shape,
                  function_ref<bool(const Access &)> IsShortLived) {
  if (Part.empty() || Part.How == OrderedPart::InTurn)
    return;
  const Summaries &Summary = Site.tools().Summary;
  nameResultsOfInvokes(Part, Shape);
  Part.Replay = findReplay(Shape, Part.Members.getArrayRef());
  const auto CanBeReplayed = [&](const Instruction *I) {
    return !isa<InvokeInst, AllocaInst>(I) &&
           !(Summary.traitsOf(*const_cast<Instruction *>(I)) & (Ends | UsesErrno | Waits));
  };
  if (!all_of(Part.Replay.Needed, CanBeReplayed) || !all_of(Part.Replay.Logged, canBeLogged) ||
      mayLoseEffects(Part, Shape, Summary) || !canTouchMemoryLate(Part, Site, Shape, IsShortLived))
    Part.How = OrderedPart::InTurn;
}

} // namespace earth
