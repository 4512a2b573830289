#include "global/RemoteLoads.h"

#include "global/GlobalMemory.h"
#include "interleave/Fetches.h"

#include "llvm/ADT/PostOrderIterator.h"

using namespace llvm;

namespace earth {
namespace {

constexpr double RoundTripCycles = 100'000;
constexpr size_t MostLoadsInGraph = 24;

} // namespace

std::vector<LoadInst *> globalLoadsIn(Function &F) {
  std::vector<LoadInst *> Loads;
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F))
    for (Instruction &I : *Block)
      if (LoadInst *Load = asGlobalLoad(I))
        Loads.push_back(Load);
  return Loads;
}

std::vector<LoadGroup> groupRemoteLoads(ArrayRef<LoadInst *> Loads) {
  const SmallPtrSet<const LoadInst *, 16> Remote(Loads.begin(), Loads.end());
  const FetchRules Rules{RoundTripCycles, [&](LoadInst &Load) { return !Remote.contains(&Load); },
                         /*MovesAccess=*/true};
  std::vector<LoadGroup> Groups;
  while (!Loads.empty()) {
    std::vector<FarAccess> Far;
    for (LoadInst *Load : Loads.take_front(MostLoadsInGraph))
      if (Load->getParent() == Loads.front()->getParent())
        Far.push_back({Load, Load->getPointerOperand(), {}});
    Loads = Loads.drop_front(Far.size());
    for (const Fetches &Together : groupFetches(Far, partitionFetches(Far, Rules), Rules)) {
      LoadGroup &Group = Groups.emplace_back();
      for (const FarAccess &Each : Together)
        Group.push_back(cast<LoadInst>(Each.At));
    }
  }
  return Groups;
}

} // namespace earth
