#include "regions/RegionCandidates.h"

#include "analysis/FailurePaths.h"
#include "analysis/LibraryCalls.h"
#include "analysis/Movable.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace earth {
namespace {

// Pairs of nodes are compared. A longer stretch is cut into several regions.
constexpr size_t MostNodes = 400;
constexpr size_t MostRegionsInFunction = 100;

bool hasTask(const Node &Of) {
  return any_of(Of.instructions(),
                [](Instruction *I) { return calledHelper(*I, Statement::Task); });
}

// Only a call or a loop can be heavy. This spares most chains the cost model.
bool mayBeHeavy(const Node &Of) {
  return !Of.Inside.empty() || (isa<CallBase>(Of.First) &&
                                (!isa<IntrinsicInst>(Of.First) || isa<MemIntrinsic>(Of.First)));
}

bool isStandardLibrary(const Function &F) {
  return any_of(std::array{"_ZSt", "_ZNSt", "_ZNKSt"},
                [&](StringRef Prefix) { return F.getName().starts_with(Prefix); });
}

class Scanner {
public:
  Scanner(Function &F, const Request &Asked, const Toolkit &Tools, bool Hopeful)
      : F(F), Asked(Asked), Tools(Tools), Hopeful(Hopeful),
        InBlock(isHelper(F, Statement::Parallel)) {}

  std::vector<RegionCandidate> run() {
    for (const Chain &Nodes :
         findChains(F, Tools.get<DominatorTreeAnalysis>(F), Tools.get<LoopAnalysis>(F)))
      if (count_if(Nodes, mayBeHeavy) >= 2)
        scan(Nodes);
    if (Found.size() > MostRegionsInFunction) {
      for (const RegionCandidate &Extra : drop_begin(Found, MostRegionsInFunction))
        Tools.Report.keptSequential(Extra.What, {"TooLarge", "its function has too many regions"});
      Found.resize(MostRegionsInFunction);
    }
    return std::move(Found);
  }

private:
  struct Barrier {
    Instruction *At;
    Reason Why;
  };

  std::optional<Barrier> barrierIn(const Node &Of) const {
    const SmallVector<Instruction *, 1> All = Of.instructions();
    if (any_of(All, [](Instruction *I) { return isSiteCode(*I); }) || liesInEnding(All))
      return Barrier{Of.First, {}};
    if (Hopeful)
      return barrierToHope(Of);
    for (Instruction *I : All) {
      unsigned Traits = Tools.Summary.traitsOf(*I);
      // A block's other statements keep their order among themselves, on whichever EU.
      if (InBlock && !calledHelper(*I, Statement::Task))
        Traits &= ~InputOutput;
      if (Obstacle Why = whyNotMovable(*I, Traits, InBlock, Tools.Summary))
        return Barrier{I, std::move(*Why)};
    }
    return std::nullopt;
  }

  // With no reason, since the plain scan gives those.
  std::optional<Barrier> barrierToHope(const Node &Of) const {
    const BasicBlock *First = Of.First->getParent();
    const Blocks Usual =
        usualBlocks(*First, Of.Join ? Of.Join : First, [&](const BasicBlock *Block) {
          return Block == Of.Join || is_contained(Of.Inside, Block);
        });
    for (Instruction *I : Of.instructions()) {
      const unsigned Traits = Tools.Summary.hopefulTraitsOf(*I);
      if (Usual.contains(I->getParent()) &&
          ((Traits & (Waits | TouchesGlobal)) || whyNotMovable(*I, Traits, false, Tools.Summary)))
        return Barrier{I, {}};
    }
    return std::nullopt;
  }

  void scan(const Chain &Nodes) {
    std::optional<Barrier> SinceHeavy;
    bool SeenHeavy = false;
    size_t Length = 0;
    for (const Node &Next : Nodes) {
      if (std::optional<Barrier> Stop = barrierIn(Next)) {
        reportBarrier(*Stop, /*Separates=*/false);
        SinceHeavy = SeenHeavy && !SinceHeavy ? std::move(Stop) : std::move(SinceHeavy);
        close();
        continue;
      }
      Length = Heavy.empty() ? 0 : Length + 1;
      if (Length == MostNodes)
        close();
      FailsSinceHeavy |=
          Hopeful && !Heavy.empty() && any_of(Next.instructions(), [&](Instruction *I) {
            return Tools.Summary.traitsOf(*I) & Obstacles;
          });
      if (!mayBeHeavy(Next))
        continue;
      if (WeighedNode Weighed = weigh(Next, Tools); Weighed.Heavy) {
        if (SinceHeavy)
          reportBarrier(*std::exchange(SinceHeavy, std::nullopt), /*Separates=*/true);
        SeenHeavy = true;
        MayFail |= FailsSinceHeavy || (Weighed.Traits & Obstacles);
        Heavy.push_back(std::move(Weighed));
      }
    }
    close();
  }

  void reportBarrier(const Barrier &Stop, bool Separates) const {
    const Function *Task = calledHelper(*Stop.At, Statement::Task);
    const auto *Call = dyn_cast<CallBase>(Stop.At);
    const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
    Subject What{&F, Stop.At->getDebugLoc(), "region"};
    if (Stop.Why.Text.empty() || (!What.Location && !Task))
      return;
    if (Task && !Separates) {
      What.Annotation = Statement::Task;
      What.Place = helperPlace(*Task);
      Tools.Report.keptSequential(What, Stop.Why);
    } else if (!Task && Separates && InBlock) {
      What.Annotation = Statement::Parallel;
      What.Place = helperPlace(F);
      Tools.Report.keptSequential(What, {Stop.Why.Name, "between two tasks " + Stop.Why.Text});
    } else if (!Task && (Separates ? Tools.Automatic : Callee && isRemote(*Callee))) {
      Tools.Report.keptSequential(What, Stop.Why);
    }
  }

  // A recursion gains only where it branches, or has other work that is surely heavy.
  bool branches() const {
    const auto Recurs = [&](const WeighedNode &Of) {
      return any_of(Of.instructions(), [&](Instruction *I) { return Asked.isRecursiveCall(*I); });
    };
    return any_of(Heavy, Recurs) && count_if(Heavy, [&](const WeighedNode &Of) {
                                      return Recurs(Of) || Of.Local.Bounded || Of.waits() ||
                                             InBlock;
                                    }) >= 2;
  }

  // Containers are full of copies of unknown length with checks between them.
  bool isWorthHoping() const {
    return MayFail &&
           count_if(Heavy, [&](const WeighedNode &Of) {
             return any_of(Of.instructions(), [&](Instruction *I) { return mayTakeLong(*I); });
           }) >= 2;
  }

  bool mayTakeLong(Instruction &I) const {
    const Function *Callee = Tools.Summary.summarisedCallee(I);
    return Callee ? !isStandardLibrary(*Callee) && !Tools.Costs.ofInstruction(I).Bounded
                  : Tools.get<LoopAnalysis>(F).getLoopDepth(I.getParent()) >
                        Tools.get<LoopAnalysis>(F).getLoopDepth(Heavy.front().First->getParent());
  }

  void close() {
    const bool Waits = any_of(Heavy, std::mem_fn(&WeighedNode::waits));
    const bool Annotated = any_of(Heavy, hasTask);
    if (Heavy.size() >= 2 && (!Hopeful || isWorthHoping()) &&
        (Tools.Automatic || Annotated || Waits) && (!Asked.Recursion || branches())) {
      Subject What{&F, Heavy.front().location(), "region"};
      if (Annotated) {
        What.Annotation = Statement::Parallel;
        What.Place = helperPlace(F);
      }
      Found.push_back(
          {std::move(What), Heavy.front().First, {Heavy.begin(), Heavy.end()}, Hopeful, Waits});
    }
    Heavy.clear();
    MayFail = FailsSinceHeavy = false;
  }

  Function &F;
  const Request &Asked;
  const Toolkit &Tools;
  bool Hopeful;
  bool InBlock;
  std::vector<WeighedNode> Heavy; // Of the stretch being scanned.
  bool MayFail = false;
  bool FailsSinceHeavy = false;
  std::vector<RegionCandidate> Found;
};

} // namespace

std::vector<RegionCandidate> findRegionCandidates(Function &F, const Request &Asked,
                                                  const Toolkit &Tools, bool Hopeful) {
  if (Hopeful && isStandardLibrary(F))
    return {};
  return Scanner(F, Asked, Tools, Hopeful).run();
}

} // namespace earth
