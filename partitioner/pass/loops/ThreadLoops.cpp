#include "loops/ThreadLoops.h"

#include "loops/LoopAttempt.h"
#include "tiles/TileNest.h"

#include "llvm/Analysis/LoopInfo.h"

using namespace llvm;

namespace earth {
namespace {

// Each site makes the function's analyses be worked out again.
constexpr unsigned MostLoopsInFunction = 200;

tiles::TileAttempt tryTiles(Loop &L, const LoopCandidate &Found, const Request &Asked,
                            const Toolkit &Tools, Outcome &Made) {
  if (Asked.How != Launch::Guarded || Asked.Recursion || Made.Tiled.contains(L.getHeader()) ||
      Made.TooComplex.contains(L.getHeader()) ||
      !Tools.Room.allowsTiles(*Found.What.In, *L.getHeader()) || !tiles::mayTile(L, Found, Tools))
    return {};
  SmallVector<std::pair<BasicBlock *, unsigned>, 4> Depths;
  for (const Loop *Each : L.getLoopsInPreorder())
    Depths.emplace_back(Each->getHeader(), Each->getLoopDepth() - L.getLoopDepth());
  tiles::TileAttempt Tried = tiles::tileNest(L, Found, Tools);
  if (Tried.Why && Tried.Why->Name == "TooComplex")
    for (BasicBlock *Header : make_first_range(Depths))
      Made.TooComplex.insert(Header);
  if (Tried.IsTiled)
    for (const auto &[Header, Depth] : Depths)
      Made.Tiled[Header] = (Tried.SequentialDepths >> Depth & 1) != 0;
  return Tried;
}

// Returns whether the loops inside it should be tried too.
bool threadLoop(BasicBlock &Header, const Request &Asked, const Toolkit &Tools, Outcome &Made) {
  const auto Itself = [&]() -> Loop & {
    return *Tools.get<LoopAnalysis>(*Header.getParent()).getLoopFor(&Header);
  };
  if (Asked.InsideChunk && Itself().isOutermost())
    return true;
  LoopCandidate Found = examineLoop(Itself(), Asked, Tools);
  if (!Found.Wanted)
    return true;
  const tiles::TileAttempt Tiling = tryTiles(Itself(), Found, Asked, Tools, Made);
  if (Made.Tiled.lookup(&Header)) // Its tests of overlap would fail.
    return true;
  if (!Found.Why && Made.Chunks.size() >= MostLoopsInFunction)
    Found.Why = Reason{"TooLarge", "its function has too many threaded loops"};
  const bool IsQuiet = Found.IsOnlyForLanes || Made.Tiled.contains(&Header);
  const auto Decline = [&](const Subject &What, const Reason &Why) {
    if (!IsQuiet)
      Tools.Report.keptSequential(What, Why);
    if (Tiling.Why)
      Tools.Report.missed(What, "not tiled", *Tiling.Why);
    return true;
  };
  if (!Found.Why && Found.isAutomatic() && !Asked.Recursion)
    Found.Why = Tools.Room.whyNoThreads(*Found.What.In, Header);
  if (Found.Why)
    return Decline(Found.What, *Found.Why);
  const LoopAttempt Tried = attemptLoop(Itself(), Found, Asked, Tools, &Made);
  if (!Tried.Why && Tried.IsDoubtful && Tiling.Why)
    Tools.Report.missed(Tried.What, "not tiled", *Tiling.Why);
  return Tried.Why ? Decline(Tried.What, *Tried.Why) : Tried.IsDoubtful;
}

} // namespace

void threadLoops(Function &F, const Request &Asked, const Toolkit &Tools, Outcome &Made) {
  // Loops are named by their headers, which outlast the analysis.
  SmallVector<BasicBlock *, 8> Pending;
  for (const Loop *L : Tools.get<LoopAnalysis>(F))
    Pending.push_back(L->getHeader());

  while (!Pending.empty()) {
    BasicBlock *Header = Pending.pop_back_val();
    if (Made.Covered.contains(Header->getTerminator()))
      continue;
    const Loop &L = *Tools.get<LoopAnalysis>(F).getLoopFor(Header);
    SmallVector<BasicBlock *, 4> Inner;
    for (const Loop *Nested : reverse(L))
      Inner.push_back(Nested->getHeader());
    if (threadLoop(*Header, Asked, Tools, Made))
      append_range(Pending, Inner);
  }
  Tools.changed(F);
}

} // namespace earth
