// A site takes as long to compile as some hundreds of instructions, and most loops of a library
// never run long enough to gain. Sites are ranked before any is drafted, and then tried in that
// order, so the search stops when the room is used.
#include "growth/Rationing.h"

#include "SourcePlace.h"
#include "loops/LoopAttempt.h"
#include "regions/ThreadRegions.h"
#include "tiles/TileNest.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace earth {
namespace {

// Sizes are in IR instructions. A small file compiles in a moment however it grows.
constexpr size_t LargestSmallFile = 2500;
// All of a program's time is in its own file, so that may grow to this size in any case.
constexpr size_t RoomyProgram = 14000;
constexpr size_t SmallestSite = 150;
constexpr size_t TiledNest = 2000;
// The first site to be admitted may take this many times the room.
constexpr size_t Overdraft = 3;
// Trials may look at this many instructions for each that the file may grow by.
constexpr size_t SearchedPerGrown = 2;
constexpr size_t InstructionsPerTrial = 30;

class Rationer {
public:
  Rationer(size_t Room, ToolsByFunction ToolsFor, Allowance &Result)
      : Room(Room), ToolsFor(ToolsFor), Result(Result) {}

  void run(ArrayRef<Contender> All) {
    // What runs inside threads gains only where they are few.
    std::vector<Contender> Nested;
    for (const Contender &Next : All)
      if (InThreads.contains(Next.In))
        Nested.push_back(Next);
      else
        consider(Next);
    for (const Contender &Next : Nested)
      consider(Next);
  }

private:
  using Code = SmallVector<Instruction *, 0>;

  void consider(const Contender &Next) {
    const bool IsOver = Searched >= SearchedPerGrown * Room || Spent + SmallestSite > Room;
    if (Covered.contains(Next.Site) || Result.BySite.contains(Next.Site))
      return;
    const Toolkit Tools = ToolsFor(*Next.In);
    if (IsOver && !Next.IsKnownHot)
      refuse(Next, Tools);
    else if (Next.Kind == Contender::Loop)
      considerLoop(Next, Tools);
    else if (Next.Kind == Contender::Region)
      considerRegion(Next, Tools);
    else
      admitIfRoom(Next, estimateGrowth(Tools.Summary.groupOf(*Next.In), Tools.Summary),
                  Code(make_pointer_range(instructions(Next.In))), Tools);
  }

  void considerLoop(const Contender &Next, const Toolkit &Tools) {
    Loop &L = *Tools.get<LoopAnalysis>(*Next.In).getLoopFor(cast<BasicBlock>(Next.Site));
    const LoopCandidate Found = examineLoop(L, Request(), Tools);
    if (!Found.Wanted || Found.Why || !Found.isAutomatic())
      return;
    const auto Inside = [&] {
      Code All;
      for (BasicBlock *Block : L.blocks())
        append_range(All, make_pointer_range(*Block));
      return All;
    };
    chargeForTrial(Inside(), Tools);
    const LoopAttempt Trial = attemptLoop(L, Found, Request(), Tools, /*Made=*/nullptr);
    if (Trial.Why)
      Result.BySite[Next.Site].Why = Trial.Why;
    else
      admitIfRoom(Next, Trial.Size, Inside(), Tools);
    // A trial would take as long as the real thing.
    if (!Result.BySite.contains(Next.Site) || (!Next.IsKnownHot && Spent + TiledNest > Room))
      return;
    const Loop &Nest = *Tools.get<LoopAnalysis>(*Next.In).getLoopFor(cast<BasicBlock>(Next.Site));
    if (tiles::mayTile(Nest, Found, Tools) && !tiles::findPlainObstacle(Nest, Tools)) {
      Spent += TiledNest;
      Result.BySite[Next.Site].HasTiles = true;
    }
  }

  void considerRegion(const Contender &Next, const Toolkit &Tools) {
    for (const bool Hopeful : {true, false})
      for (const RegionCandidate &Found :
           findRegionCandidates(*Next.In, Request(), Tools, Hopeful)) {
        if (Found.First != Next.Site)
          continue;
        Code Inside;
        for (const Node &Of : Found.Heavy)
          append_range(Inside, Of.instructions());
        // A threaded loop keeps the code around it out of any region.
        if (any_of(Inside, [&](const Instruction *I) { return Covered.contains(I); }))
          return;
        chargeForTrial(Inside, Tools);
        if (const std::optional<Growth> Size = tryRegion(Found, Tools))
          return admitIfRoom(Next, *Size, Inside, Tools);
        break;
      }
  }

  // Threading tells of the other kinds, but it will not look for regions again.
  static void refuse(const Contender &Next, const Toolkit &Tools) {
    if (Next.Kind == Contender::Region)
      Tools.Report.keptSequential({Next.In, Next.Location, "region"}, Allowance::noRoom());
  }

  // A trial inlines some callees, and follows pointers through all.
  void chargeForTrial(ArrayRef<Instruction *> Inside, const Toolkit &Tools) {
    Searched += InstructionsPerTrial +
                count_if(Inside, [](const Instruction *I) { return !I->isDebugOrPseudoInst(); });
    for (const Function *Callee : reachedFrom(Inside, Tools.Summary))
      Searched += Callee->getInstructionCount() / 2;
  }

  void admitIfRoom(const Contender &Next, const Growth &Size, ArrayRef<Instruction *> Inside,
                   const Toolkit &Tools) {
    if (!Next.IsKnownHot && Spent + Size.Threads > (Spent == 0 ? Overdraft * Room : Room))
      return refuse(Next, Tools);
    Spent += Size.Threads;
    // Most machines have no GPU, so kernels leave half of the room to threads.
    const bool HasKernel = Tools.Kernels && (Next.IsKnownHot || Spent + Size.Kernel <= Room / 2);
    Spent += HasKernel ? Size.Kernel : 0;
    Result.BySite[Next.Site].HasKernel = HasKernel;
    if (Next.Kind == Contender::Region) { // Its loops may yet do better.
      Result.WithRegions.insert(Next.In);
      return;
    }
    for (const Instruction *I : Inside)
      Covered.insert({I, I->getParent()});
    InThreads.set_union(reachedFrom(Inside, Tools.Summary));
  }

  size_t Room;
  ToolsByFunction ToolsFor;
  Allowance &Result;
  size_t Spent = 0;
  size_t Searched = 0;
  SmallPtrSet<const Value *, 32> Covered;
  SetVector<Function *> InThreads;
};

// The user's own code has its own room, which the deep call chains of a library would otherwise
// win.
struct Population {
  SmallSetVector<const Function *, 16> Members;
  size_t Size = 0;

  size_t room(int Percent) const {
    const bool IsProgram =
        any_of(Members, [](const Function *F) { return originName(*F) == "main"; });
    return std::max(Size * Percent / 100,
                    IsProgram ? RoomyProgram - std::min(Size, RoomyProgram) : 0);
  }
};

} // namespace

Allowance rationGrowth(Module &M, int Percent, const Summaries &Summary,
                       FunctionAnalysisManager &Analyses, ToolsByFunction ToolsFor) {
  Allowance Result;
  if (Percent < 0 || M.getInstructionCount() <= LargestSmallFile)
    return Result;
  Population Own;
  Population Library;
  for (const Function &F : M) {
    if (F.isDeclaration() || F.hasAvailableExternallyLinkage())
      continue;
    Population &Among = isLibraryCode(F) ? Library : Own;
    Among.Members.insert(&F);
    Among.Size += F.getInstructionCount();
  }
  if (Own.Size <= LargestSmallFile)
    Own = Population();
  for (const Function *F : concat<const Function *const>(Own.Members, Library.Members))
    Result.Limited.insert(originName(*F));

  const SmallVector<Contender, 0> All = rankContenders(M, Result, Summary, Analyses, ToolsFor);
  for (const Population *Among : {&Own, &Library}) {
    const auto IsMember = [&](const Contender &Next) { return Among->Members.contains(Next.In); };
    Rationer(Among->room(Percent), ToolsFor, Result)
        .run(to_vector<0>(make_filter_range(All, IsMember)));
  }
  return Result;
}

} // namespace earth
