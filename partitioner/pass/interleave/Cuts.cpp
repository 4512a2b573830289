#include "interleave/Cuts.h"

#include "annotations/FarMarks.h"
#include "interleave/Fetches.h"

using namespace llvm;

namespace earth {
namespace {

constexpr double MissCycles = 300;
// An address that takes no more than this is computed twice, which leaves fewer values to save.
constexpr size_t LongestRepeatedAddress = 8;

FetchRules rulesFor(const LoopBody &Body) {
  return {MissCycles, [&Body](LoadInst &Load) {
            return isForeseeable(Load.getPointerOperand(), Body.loop(), Body.tools());
          }};
}

// A record may lie across cache lines, unless it is one aligned value.
SmallVector<int64_t, 3> offsetsToPrefetch(const FarAccess &Access) {
  const auto [Begin, End] = Access.Bytes;
  if (End - Begin <= static_cast<int64_t>(sizeof(void *)))
    return {Begin};
  SmallVector<int64_t, 3> Offsets;
  for (int64_t Offset = Begin; Offset < End - 1; Offset += CacheLineBytes)
    Offsets.push_back(Offset);
  Offsets.push_back(End - 1);
  return Offsets;
}

Cut cutBefore(const Fetches &Group) {
  Instruction *FirstUse = Group.front().At;
  BasicBlock *Block = FirstUse->getParent();
  const auto Before = make_range(Block->getFirstNonPHIIt(), FirstUse->getIterator());
  const bool IsAtTop =
      hasNItemsOrLess(Before, LongestRepeatedAddress) && all_of(Before, isPureArithmetic);
  Cut Made{IsAtTop ? Block : Block->splitBasicBlock(FirstUse, "fetched"), nullptr};
  IRBuilder<> Builder(FirstUse);
  for (const FarAccess &Access : Group)
    for (const int64_t Offset : offsetsToPrefetch(Access))
      Made.LastPrefetch =
          emitPrefetch(Builder, Builder.CreatePtrAdd(Access.Pointer, Builder.getInt64(Offset)));
  return Made;
}

} // namespace

Partition partitionIteration(const LoopBody &Body, ArrayRef<FarAccess> Far) {
  return partitionFetches(Far, rulesFor(Body));
}

std::vector<Cut> makeCuts(const LoopBody &Body, ArrayRef<FarAccess> Far, const Partition &Threads) {
  std::vector<Cut> Cuts;
  transform(groupFetches(Far, Threads, rulesFor(Body)), std::back_inserter(Cuts), cutBefore);
  return Cuts;
}

} // namespace earth
