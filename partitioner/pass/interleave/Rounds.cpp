#include "interleave/Rounds.h"

#include "Compat.h"
#include "annotations/FarMarks.h"
#include "earth/abi.h"
#include "global/LocalTest.h"
#include "interleave/Branchless.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace earth {
namespace {

// Threads share blocks, and each has a copy.
constexpr size_t MostCopiedInstructions = 20000;
// Of one lane, in all queues. The stack holds that for each of 64.
constexpr uint64_t MostSavedBytes = 1024;
// Of all lanes, where there are more.
constexpr uint64_t MostQueuedBytes = 6 << 20;

static_assert(sizeof(earth_gather) == 40);

struct Wanted {
  AllocaInst *Address; // Set just before the cut.
  AllocaInst *Variable;
  uint64_t Size;
  AllocaInst *Addresses = nullptr, *Values = nullptr;
};

struct Queue {
  Cut At;
  AllocaInst *Length = nullptr;
  SmallVector<std::pair<AllocaInst *, AllocaInst *>, 8> Saved; // A variable and its array.
  // A lane's part of a total is added to it at the cut, and so need not be saved.
  SmallVector<std::pair<AllocaInst *, const SharedTotal *>, 2> Flushed;
  SmallVector<Wanted, 2> Gathers;
  Value *Ready = nullptr; // How many lanes this round has gathered for.
};

DenseMap<const BasicBlock *, BitVector> findLiveVariables(const Iteration &One) {
  DenseMap<const Value *, unsigned> IndexOf;
  for (const auto [Index, Variable] : enumerate(One.Variables))
    IndexOf[Variable] = Index;
  DenseMap<const BasicBlock *, BitVector> LiveIn;
  for (bool Grew = true; std::exchange(Grew, false);)
    for (BasicBlock *Block : post_order(One.Start)) {
      BitVector Live(One.Variables.size());
      for (const BasicBlock *Next : successors(Block))
        Live |= LiveIn[Next];
      for (const Instruction &I : reverse(*Block))
        if (const auto Used = IndexOf.find(getLoadStorePointerOperand(&I)); Used != IndexOf.end())
          Live[Used->second] = isa<LoadInst>(I);
      Grew |= std::exchange(LiveIn[Block], Live) != Live;
    }
  return LiveIn;
}

class RoundEmitter {
public:
  RoundEmitter(const LoopBody &Body, Iteration One)
      : Body(Body), One(std::move(One)), F(Body.function()), Builder(&F.getEntryBlock()) {}

  Obstacle run(ArrayRef<Cut> Cuts, uint64_t &MostLanes) {
    for (const Cut &At : Cuts)
      Queues.push_back({.At = At, .Gathers = takeLoads(At)});
    const auto LiveIn = findLiveVariables(One);
    for (Queue &Each : Queues)
      fillQueue(Each, LiveIn.lookup(Each.At.Block));
    const bool Gathers = !Cuts.front().Gathered.empty();
    while (Gathers && MostLanes > EARTH_MAX_LANES && 2 * MostLanes * SavedBytes > MostQueuedBytes)
      MostLanes /= 2;
    for (AllocaInst *Array : Arrays)
      Array->setAllocatedType(
          ArrayType::get(Array->getAllocatedType(), (Gathers ? 2 : 1) * MostLanes));
    if (Gathers)
      Builder.CreateStore(Builder.getInt64(0), Filled = allocate(Builder.getInt64Ty(), "filled"));
    emitSchedule(MostLanes);
    EliminateUnreachableBlocks(F);
    if (SavedBytes > MostSavedBytes * (Gathers ? 8 : 1) || Copied > MostCopiedInstructions)
      return Reason{"TooLarge", "too much of it would have to be saved or copied"};
    return std::nullopt;
  }

private:
  Value *read(AllocaInst *Local) { return Builder.CreateLoad(Local->getAllocatedType(), Local); }
  Value *plusOne(Value *Number) { return Builder.CreateNUWAdd(Number, Builder.getInt64(1)); }
  BasicBlock *newBlock(const Twine &Name) { return BasicBlock::Create(F.getContext(), Name, &F); }
  Value *slot(AllocaInst *Array, Value *Lane) {
    return Builder.CreateInBoundsGEP(Array->getAllocatedType()->getArrayElementType(), Array, Lane);
  }

  AllocaInst *allocate(Type *Of, const Twine &Name) {
    return IRBuilder<>(&F.getEntryBlock().front()).CreateAlloca(Of, nullptr, Name);
  }

  // It gets its length once all are known.
  AllocaInst *addArray(Type *Element, const Twine &Name) {
    markAsQueue(*Arrays.emplace_back(allocate(Element, Name)));
    SavedBytes += F.getDataLayout().getTypeAllocSize(Element);
    return Arrays.back();
  }

  // Each becomes a variable, which the lane finds set when it goes on. Its address is read before
  // the cut, and so stays live through any earlier ones.
  SmallVector<Wanted, 2> takeLoads(const Cut &At) {
    SmallVector<Wanted, 2> Taken;
    for (LoadInst *Load : At.Gathered) {
      Instruction *BeforeCut = At.Block->getSinglePredecessor()->getTerminator();
      Value *Pointer = Load->getPointerOperand();
      if (auto *Reload = dyn_cast<LoadInst>(Pointer); Reload && Reload->getParent() == At.Block)
        moveBefore(*Reload, *BeforeCut);
      const Wanted &Added =
          Taken.emplace_back(Wanted{allocate(Builder.getInt64Ty(), "address"),
                                    allocate(Load->getType(), "gathered"), accessedBytes(*Load)});
      IRBuilder<> Before(BeforeCut);
      Before.CreateStore(Before.CreatePtrToInt(Pointer, Before.getInt64Ty()), Added.Address);
      One.Variables.push_back(Added.Variable);
      Load->replaceAllUsesWith(IRBuilder<>(Load).CreateLoad(Load->getType(), Added.Variable));
      Load->eraseFromParent();
    }
    return Taken;
  }

  void fillQueue(Queue &Added, const BitVector &Live) {
    Added.Length = allocate(Builder.getInt64Ty(), "length");
    Builder.CreateStore(Builder.getInt64(0), Added.Length);
    for (const unsigned Index : Live.set_bits()) {
      AllocaInst *Variable = One.Variables[Index];
      const auto Total = find_if(One.Totals, [&](const SharedTotal &Of) {
        const auto IsPart = [&](unsigned Other) { return Of.Parts.contains(One.Variables[Other]); };
        return IsPart(Index) && count_if(Live.set_bits(), IsPart) == 1;
      });
      if (Total != One.Totals.end()) {
        Added.Flushed.emplace_back(Variable, &*Total);
        continue;
      }
      AllocaInst *Array = addArray(Variable->getAllocatedType(), "saved");
      const auto Gather =
          find_if(Added.Gathers, [&](const Wanted &Each) { return Each.Variable == Variable; });
      if (Gather == Added.Gathers.end()) {
        Added.Saved.emplace_back(Variable, Array);
        continue;
      }
      Gather->Values = Array;
      Gather->Addresses = addArray(Builder.getInt64Ty(), "addresses");
    }
  }

  // Turns the halves round, and reads the values of the one that has been filled.
  void emitGather(uint64_t Half) {
    Drained = read(Filled);
    Builder.CreateStore(Builder.CreateXor(Drained, Half), Filled);
    Type *Word = Builder.getInt64Ty();
    AllocaInst *Lists = allocate(Word, "lists");
    uint64_t Words = 0;
    for (Queue &Waiting : Queues) {
      Waiting.Ready = read(Waiting.Length);
      Builder.CreateStore(Builder.getInt64(0), Waiting.Length);
      for (const Wanted &Each : Waiting.Gathers) {
        const uint64_t Stride =
            F.getDataLayout().getTypeAllocSize(Each.Variable->getAllocatedType());
        for (Value *Field : std::initializer_list<Value *>{
                 slot(Each.Addresses, Drained), slot(Each.Values, Drained),
                 Builder.getInt64(Each.Size), Builder.getInt64(Stride), Waiting.Ready})
          Builder.CreateStore(Field, Builder.CreateConstInBoundsGEP1_64(Word, Lists, Words++));
      }
    }
    Lists->setAllocatedType(ArrayType::get(Word, Words));
    callRuntime(Builder, EntryPoint::GlobalGather,
                {Lists, Builder.getInt64(Words * sizeof(uint64_t) / sizeof(earth_gather))});
  }

  Value *lanesInFlight() {
    Value *Sum = Builder.getInt64(0);
    for (const Queue &Waiting : Queues)
      Sum = Builder.CreateNUWAdd(read(Waiting.Length), Sum);
    return Sum;
  }

  // Emits `while (Holds) { thread }`, where `Enter` returns the thread's first block.
  void emitLoop(function_ref<Value *()> Holds, function_ref<BasicBlock *()> Enter, bool IsResumed) {
    BasicBlock *Test = newBlock("test");
    BasicBlock *Lane = newBlock("lane");
    BasicBlock *Next = newBlock("next");
    BasicBlock *After = newBlock("after");
    Builder.CreateBr(Test);
    Builder.SetInsertPoint(Test);
    Builder.CreateCondBr(Holds(), Lane, After);
    Builder.SetInsertPoint(Next);
    Builder.CreateBr(Test)->setMetadata(LLVMContext::MD_loop, keepRolled());
    Builder.SetInsertPoint(Lane);
    BasicBlock *First = Enter();
    BranchInst::Create(copyThread(First, IsResumed, Next), Lane);
    Builder.SetInsertPoint(After);
  }

  MDNode *keepRolled() {
    LLVMContext &Context = F.getContext();
    return makePostTransformationMetadata(
        Context, nullptr, {},
        MDNode::get(Context, MDString::get(Context, "llvm.loop.disable_nonforced")));
  }

  // Later queues go first, or a lane could run two threads in one round.
  void emitSchedule(uint64_t MostLanes) {
    AllocaInst *Upcoming = allocate(Builder.getInt64Ty(), "upcoming");
    Builder.CreateStore(Body.argument(LoopBody::Begin), Upcoming);
    BasicBlock *Round = newBlock("round");
    Builder.CreateBr(Round);
    Builder.SetInsertPoint(Round);
    const auto MayStart = [&] {
      Value *IsLeft = Builder.CreateICmpULT(read(Upcoming), Body.argument(LoopBody::End));
      return Builder.CreateAnd(
          IsLeft, Builder.CreateICmpULT(lanesInFlight(), Body.argument(LoopBody::Budget)));
    };
    const auto Start = [&] {
      Builder.CreateStore(read(Upcoming), One.Number);
      Builder.CreateStore(plusOne(read(Upcoming)), Upcoming);
      return One.Start;
    };
    emitLoop(MayStart, Start, /*IsResumed=*/false);
    BasicBlock *Resume = newBlock("resume");
    Builder.CreateCondBr(Builder.CreateIsNull(lanesInFlight()), One.Finish, Resume);
    ReturnInst::Create(F.getContext(), One.Finish);
    Builder.SetInsertPoint(Resume);
    if (Filled)
      emitGather(MostLanes);
    for (const Queue &Waiting : reverse(Queues))
      emitQueue(Waiting);
    Builder.CreateBr(Round);
  }

  // A lane that comes back to the same cut is saved at or before the place that it was taken from.
  void emitQueue(const Queue &Waiting) {
    Value *End = Filled ? Builder.CreateNUWAdd(Drained, Waiting.Ready) : read(Waiting.Length);
    AllocaInst *Place = allocate(Builder.getInt64Ty(), "place");
    if (!Filled)
      Builder.CreateStore(Builder.getInt64(0), Waiting.Length);
    Builder.CreateStore(Filled ? Drained : Builder.getInt64(0), Place);
    const auto Restore = [&] {
      Value *Lane = read(Place);
      Builder.CreateStore(plusOne(Lane), Place);
      const auto Load = [&](AllocaInst *Variable, AllocaInst *Array) {
        Builder.CreateStore(Builder.CreateLoad(Variable->getAllocatedType(), slot(Array, Lane)),
                            Variable);
      };
      for (const auto &[Variable, Array] : Waiting.Saved)
        Load(Variable, Array);
      for (const Wanted &Each : Waiting.Gathers)
        Load(Each.Variable, Each.Values);
      for (const auto &[Variable, Total] : Waiting.Flushed)
        Builder.CreateStore(Total->Sum.identity(Variable->getAllocatedType()), Variable);
      return Waiting.At.Block;
    };
    emitLoop([&] { return Builder.CreateICmpNE(read(Place), End); }, Restore,
             /*IsResumed=*/true);
  }

  BasicBlock *copyBlock(BasicBlock *Original, ValueToValueMapTy &Copies) {
    BasicBlock *Copy = CloneBasicBlock(Original, Copies, "", &F);
    remapInstructionsInBlocks(Copy, Copies);
    Copied += Copy->size();
    return Copy;
  }

  // Saves the lane, and then runs the top of the cut's block for the sake of its prefetches.
  BasicBlock *emitSuspension(const Queue &Waiting, BasicBlock *Next) {
    ValueToValueMapTy Copies;
    BasicBlock *Block = Filled ? newBlock("wait") : copyBlock(Waiting.At.Block, Copies);
    while (!Filled && &Block->back() != Copies[Waiting.At.LastPrefetch])
      Block->back().eraseFromParent();
    BranchInst::Create(Next, Block);
    Builder.SetInsertPoint(&Block->front());
    Value *Lane = read(Waiting.Length);
    Builder.CreateStore(plusOne(Lane), Waiting.Length);
    if (Filled)
      Lane = Builder.CreateNUWAdd(read(Filled), Lane);
    for (const Wanted &Each : Waiting.Gathers)
      Builder.CreateStore(read(Each.Address), slot(Each.Addresses, Lane));
    for (const auto &[Variable, Array] : Waiting.Saved)
      Builder.CreateStore(read(Variable), slot(Array, Lane));
    for (const auto &[Variable, Of] : Waiting.Flushed)
      Builder.CreateStore(Of->Sum.combine(Builder, read(Of->Total), read(Variable)), Of->Total);
    return Block;
  }

  // Copies what follows `First`, up to the cuts and the iteration's end.
  BasicBlock *copyThread(BasicBlock *First, bool IsResumed, BasicBlock *Next) {
    ValueToValueMapTy Copies;
    SmallVector<BasicBlock *, 16> Pending{copyBlock(First, Copies)};
    if (IsResumed && !Filled)
      dropPrefetches(*cast<Instruction>(Copies[queueAt(First)->At.LastPrefetch]));
    DenseMap<BasicBlock *, BasicBlock *> CopyOf;
    for (size_t Index = 0; Index < Pending.size(); ++Index) {
      Instruction *Last = Pending[Index]->getTerminator();
      for (unsigned Way = 0; Way < Last->getNumSuccessors(); ++Way) {
        BasicBlock *Original = Last->getSuccessor(Way);
        BasicBlock *&Copy = CopyOf[Original];
        if (const Queue *Waiting = queueAt(Original); Waiting && !Copy)
          Copy = emitSuspension(*Waiting, Next);
        if (!Copy)
          Copy = Pending.emplace_back(copyBlock(Original, Copies));
        Last->setSuccessor(Way, Copy);
      }
      if (isa<ReturnInst>(Last))
        ReplaceInstWithInst(Last, BranchInst::Create(Next));
    }
    return Pending.front();
  }

  static void dropPrefetches(Instruction &Last) {
    for (Instruction &I :
         make_early_inc_range(make_range(Last.getParent()->begin(), std::next(Last.getIterator()))))
      if (isPrefetch(I))
        I.eraseFromParent();
  }

  const Queue *queueAt(const BasicBlock *Block) const {
    const auto Found =
        find_if(Queues, [&](const Queue &Waiting) { return Waiting.At.Block == Block; });
    return Found == Queues.end() ? nullptr : &*Found;
  }

  const LoopBody &Body;
  Iteration One;
  Function &F;
  IRBuilder<> Builder;
  std::vector<Queue> Queues;
  SmallVector<AllocaInst *, 16> Arrays;
  // With gathering, the first places of the halves that this round fills and reads.
  AllocaInst *Filled = nullptr;
  Value *Drained = nullptr;
  uint64_t SavedBytes = 0;
  size_t Copied = 0;
};

} // namespace

Obstacle emitRounds(const LoopBody &Body, Iteration One, ArrayRef<Cut> Cuts, uint64_t &MostLanes) {
  return RoundEmitter(Body, std::move(One)).run(Cuts, MostLanes);
}

} // namespace earth
