// A load may join an earlier one if nothing between them can change it, and it cannot be out of
// bounds: it is sure to follow, or it is a field of the same struct.
#include "global/Neighbours.h"

#include "global/LocalTest.h"

#include "llvm/Analysis/MemorySSA.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace earth {
namespace {

constexpr int64_t WidestBlock = 128;
constexpr size_t MostCompared = 32;

// Where a load may begin, from the address of another.
struct Offsets {
  int64_t IfTrue, IfFalse;
  WeakTrackingVH Condition; // Null if the two are equal.

  int64_t least() const { return std::min(IfTrue, IfFalse); }
  int64_t most() const { return std::max(IfTrue, IfFalse); }
};

struct Block {
  SmallVector<LoadInst *, 4> Loads;
  SmallVector<Offsets, 4> Places;
  int64_t Begin, End; // From the address of the first.
};

bool isWholeBytes(const LoadInst &Load) {
  Type *Of = Load.getType();
  return Of->isPointerTy() || Of->getPrimitiveSizeInBits() == 8 * accessedBytes(Load);
}

// The offsets of the first and the last field of its struct.
std::optional<Offsets> fieldsAround(const LoadInst &Load) {
  const MDNode *Tag = Load.getMetadata(LLVMContext::MD_tbaa);
  if (!Tag || Tag->getOperand(0) == Tag->getOperand(1))
    return std::nullopt;
  const auto *Struct = cast<MDNode>(Tag->getOperand(0));
  const auto *Own = mdconst::dyn_extract<ConstantInt>(Tag->getOperand(2));
  const auto *Last = mdconst::dyn_extract<ConstantInt>(Struct->operands().back());
  if (!Own || !Last)
    return std::nullopt;
  return Offsets{-Own->getSExtValue(), Last->getSExtValue() - Own->getSExtValue()};
}

class Joiner {
public:
  Joiner(Function &F, FunctionAnalysisManager &Analyses)
      : Evolution(Analyses.getResult<ScalarEvolutionAnalysis>(F)),
        Loops(Analyses.getResult<LoopAnalysis>(F)),
        Dominators(Analyses.getResult<DominatorTreeAnalysis>(F)),
        Memory(Analyses.getResult<MemorySSAAnalysis>(F).getMSSA()) {}

  bool join(Block &Earlier, LoadInst &Load) const {
    LoadInst &First = *Earlier.Loads.front();
    if (Loops.getLoopFor(First.getParent()) != Loops.getLoopFor(Load.getParent()) ||
        !Dominators.dominates(&First, &Load))
      return false;
    const std::optional<Offsets> At = offsetsOf(Load.getPointerOperand(), First);
    if (!At)
      return false;
    const int64_t Begin = std::min(Earlier.Begin, At->least());
    const int64_t End =
        std::max(Earlier.End, At->most() + static_cast<int64_t>(accessedBytes(Load)));
    if (End - Begin > WidestBlock || !isInBounds(Load, *At, First) ||
        !Memory.dominates(Memory.getWalker()->getClobberingMemoryAccess(&Load),
                          Memory.getMemoryAccess(&First)))
      return false;
    Earlier.Loads.push_back(&Load);
    Earlier.Places.push_back(*At);
    Earlier.Begin = Begin;
    Earlier.End = End;
    return true;
  }

private:
  std::optional<int64_t> distance(Value *Pointer, LoadInst &From) const {
    const auto *Gap = dyn_cast<SCEVConstant>(Evolution.getMinusSCEV(
        Evolution.getSCEV(Pointer), Evolution.getSCEV(From.getPointerOperand())));
    return Gap && Gap->getAPInt().abs().ule(WidestBlock)
               ? std::optional(Gap->getAPInt().getSExtValue())
               : std::nullopt;
  }

  // LLVM makes one load of `c ? node->left : node->right`.
  std::optional<Offsets> offsetsOf(Value *Pointer, LoadInst &From) const {
    if (const std::optional<int64_t> Gap = distance(Pointer, From))
      return Offsets{*Gap, *Gap};
    const APInt *One = nullptr, *Other = nullptr;
    Value *Base = nullptr, *Condition = nullptr;
    if (!match(Pointer, m_PtrAdd(m_Value(Base),
                                 m_Select(m_Value(Condition), m_APInt(One), m_APInt(Other)))) ||
        One->abs().ugt(WidestBlock) || Other->abs().ugt(WidestBlock))
      return std::nullopt;
    const std::optional<int64_t> Gap = distance(Base, From);
    return Gap ? std::optional(
                     Offsets{*Gap + One->getSExtValue(), *Gap + Other->getSExtValue(), Condition})
               : std::nullopt;
  }

  static bool isInBounds(const LoadInst &Load, const Offsets &At, const LoadInst &First) {
    const std::optional<Offsets> Fields = fieldsAround(First);
    return (Fields && Fields->least() <= At.least() && At.most() <= Fields->most()) ||
           (At.least() == At.most() && First.getParent() == Load.getParent() &&
            isGuaranteedToTransferExecutionToSuccessor(First.getIterator(), Load.getIterator()));
  }

  ScalarEvolution &Evolution;
  LoopInfo &Loops;
  DominatorTree &Dominators;
  MemorySSA &Memory;
};

void loadAtOnce(const Block &Joined) {
  LoadInst &First = *Joined.Loads.front();
  IRBuilder<> Builder(&First);
  Value *Start = Builder.CreatePtrAdd(First.getPointerOperand(), Builder.getInt64(Joined.Begin));
  Value *Bytes = Builder.CreateAlignedLoad(Builder.getIntNTy(8 * (Joined.End - Joined.Begin)),
                                           Start, commonAlignment(First.getAlign(), -Joined.Begin));
  for (const auto &[Load, At] : zip(Joined.Loads, Joined.Places)) {
    Builder.SetInsertPoint(Load);
    Type *Bits = Builder.getIntNTy(8 * accessedBytes(*Load));
    const auto PartAt = [&](int64_t Offset) {
      return Builder.CreateTrunc(Builder.CreateLShr(Bytes, 8 * (Offset - Joined.Begin)), Bits);
    };
    Value *Part = PartAt(At.IfTrue);
    if (At.Condition)
      Part = Builder.CreateSelect(At.Condition, Part, PartAt(At.IfFalse));
    Load->replaceAllUsesWith(Builder.CreateBitOrPointerCast(Part, Load->getType()));
    Load->eraseFromParent();
  }
}

} // namespace

void joinNeighbours(ArrayRef<LoadInst *> Loads, FunctionAnalysisManager &Analyses) {
  if (Loads.size() < 2)
    return;
  Function &F = *Loads.front()->getFunction();
  const Joiner Joining(F, Analyses);
  std::vector<Block> Blocks;
  for (LoadInst *Load : Loads)
    if (isWholeBytes(*Load) &&
        none_of(MutableArrayRef(Blocks).take_back(MostCompared),
                [&](Block &Earlier) { return Joining.join(Earlier, *Load); }))
      Blocks.push_back({{Load}, {{0, 0}}, 0, static_cast<int64_t>(accessedBytes(*Load))});
  for (const Block &Joined : Blocks)
    if (Joined.Loads.size() > 1)
      loadAtOnce(Joined);
  Analyses.invalidate(F, PreservedAnalyses::none());
}

} // namespace earth
