#include "interleave/Fetches.h"

#include "Compat.h"

#include "llvm/Analysis/ValueTracking.h"

using namespace llvm;

namespace earth {
namespace {

// Saving a lane's values and loading them again.
constexpr double SwitchCycles = 8;

// What must move up, in order, for the address of `Later` to be known where `First` is. Nothing if
// that cannot be done.
std::optional<SmallVector<Instruction *, 8>>
sliceToHoist(const FarAccess &First, const FarAccess &Later, const FetchRules &Rules) {
  if (First.At->getParent() != Later.At->getParent())
    return std::nullopt;
  const auto IsInTheWay = [&](const Instruction &I) {
    const auto *Store = dyn_cast<StoreInst>(&I);
    return I.mayHaveSideEffects() && !(Store && Store->isSimple() &&
                                       Store->getPointerOperandType() != Later.Pointer->getType());
  };
  SmallPtrSet<const Value *, 8> Needed{Later.Pointer};
  SmallVector<Instruction *, 8> Slice;
  bool Loads = false;
  for (Instruction &I : reverse(make_range(First.At->getIterator(), Later.At->getIterator()))) {
    if (Loads ? I.mayHaveSideEffects() : Rules.MovesAccess && IsInTheWay(I))
      return std::nullopt;
    if (!Needed.contains(&I))
      continue;
    auto *Load = dyn_cast<LoadInst>(&I);
    if (&I == First.At ||
        (Load ? !Load->isSimple() || !Rules.IsAtHand(*Load) : !isPureArithmetic(I)))
      return std::nullopt;
    Loads |= Load != nullptr;
    Needed.insert(I.value_op_begin(), I.value_op_end());
    Slice.insert(Slice.begin(), &I);
  }
  return Slice;
}

} // namespace

bool isPureArithmetic(const Instruction &I) {
  return !I.mayReadOrWriteMemory() && isSafeToSpeculativelyExecute(&I);
}

Partition partitionFetches(ArrayRef<FarAccess> Far, const FetchRules &Rules) {
  plan_request Graph;
  for (const auto [Index, Later] : enumerate(Far)) {
    Graph.nodes.push_back({"fetch " + std::to_string(Index), 1, Rules.Cycles});
    for (const auto [Earlier, First] : enumerate(Far.take_front(Index)))
      if (!sliceToHoist(First, Later, Rules))
        Graph.edges.emplace_back(Earlier, Index);
    Graph.edges.emplace_back(Index, Far.size());
  }
  Graph.nodes.push_back({"finish", 1, 0});
  // Lanes take turns on one EU, and a fetch may as well hit as miss.
  const machine OneEu{.name = "lanes", .switch_cost = SwitchCycles, .unpredictable_latency = true};
  thread_plan Plan = plan_threads(Graph, OneEu);
  return {std::move(Graph), std::move(Plan)};
}

std::vector<Fetches> groupFetches(ArrayRef<FarAccess> Far, const Partition &Threads,
                                  const FetchRules &Rules) {
  std::vector<size_t> ThreadOf(Threads.Graph.nodes.size());
  for (const auto [Thread, Nodes] : enumerate(Threads.Plan.threads))
    for (const size_t Node : Nodes)
      ThreadOf[Node] = Thread;

  std::vector<Fetches> Groups;
  DenseMap<size_t, size_t> GroupOfThread;
  for (const auto [Index, Access] : enumerate(Far)) {
    const auto Known = GroupOfThread.find(ThreadOf[Index]);
    Fetches *Shared = Known == GroupOfThread.end() ? nullptr : &Groups[Known->second];
    if (!Groups.empty() && Groups.back().front().At == Access.At)
      Shared = &Groups.back();
    if (const auto Slice = Shared ? sliceToHoist(Shared->front(), Access, Rules) : std::nullopt) {
      for (Instruction *I : *Slice)
        moveBefore(*I, *Shared->front().At);
      if (Rules.MovesAccess)
        Access.At->moveAfter(Shared->back().At);
      Shared->push_back(Access);
      continue;
    }
    GroupOfThread[ThreadOf[Index]] = Groups.size();
    Groups.push_back({Access});
  }
  return Groups;
}

} // namespace earth
