#include "interleave/Iteration.h"

#include "Compat.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Scalar/DCE.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

#include <numeric>

using namespace llvm;

namespace earth {
namespace {

// No library sets errno to this.
constexpr int UnsetErrno = -0x4c414e45;

SmallVector<Instruction *, 4> accessesOf(const LoopBody &Body, const Field &Part) {
  SmallVector<Instruction *, 4> Found;
  for (Instruction &I : instructions(Body.function())) {
    int64_t Offset = 0;
    if (const Value *Pointer = getLoadStorePointerOperand(&I))
      if (GetPointerBaseWithConstantOffset(Pointer, Offset, I.getDataLayout()) ==
              Body.argument(LoopBody::Partial) &&
          static_cast<uint64_t>(Offset) == Part.Offset)
        Found.push_back(&I);
  }
  return Found;
}

template <typename Kind> SmallVector<Kind *, 4> allOf(Function &F) {
  SmallVector<Kind *, 4> Found;
  for (Instruction &I : instructions(F))
    if (auto *Wanted = dyn_cast<Kind>(&I))
      Found.push_back(Wanted);
  return Found;
}

Instruction *after(CallBase &Call) {
  auto *Invoke = dyn_cast<InvokeInst>(&Call);
  return Invoke ? &Invoke->getNormalDest()->front() : Call.getNextNode();
}

// An invoke's result is stored in the block that follows it, so no thread may start there.
void giveInvokesABlockToFollow(Function &F) {
  for (InvokeInst *Invoke : allOf<InvokeInst>(F)) {
    BasicBlock *Next = Invoke->getNormalDest();
    BasicBlock *Between = BasicBlock::Create(F.getContext(), "returned", &F, Next);
    BranchInst::Create(Next, Between);
    Next->replacePhiUsesWith(Invoke->getParent(), Between);
    Invoke->setNormalDest(Between);
  }
}

class Isolator {
public:
  Isolator(const LoopBody &Body, uint64_t Lanes)
      : Body(Body), Lanes(Lanes), F(Body.function()), Entry(F.getEntryBlock()),
        Setup(F.getContext()), Starting(F.getContext()), Finishing(F.getContext()) {}

  Iteration run(const PartialLayout &Partial) {
    const SmallVector<AllocaInst *, 4> Locals = allOf<AllocaInst>(F);
    Made.Start = Entry.splitBasicBlock(Entry.getTerminator(), "start");
    Made.Finish = BasicBlock::Create(F.getContext(), "finish", &F);
    Setup.SetInsertPoint(Entry.getTerminator());
    Starting.SetInsertPoint(Made.Start->getTerminator());
    Finishing.SetInsertPoint(Made.Finish);

    takeNumber();
    giveEachLaneItsOwn(Locals);
    keepErrnoInOrder();
    for (const auto &[Sum, Part] : Partial.Parts)
      shareTotal(Sum, Part);
    moveDependentsToStart();
    demoteToVariables();
    Entry.getTerminator()->eraseFromParent();
    return std::move(Made);
  }

private:
  AllocaInst *allocate(Type *Of, const Twine &Name) {
    return IRBuilder<>(&Entry.front()).CreateAlloca(Of, nullptr, Name);
  }

  AllocaInst *allocateWith(Value *First, const Twine &Name) {
    AllocaInst *Local = allocate(First->getType(), Name);
    Setup.CreateStore(First, Local);
    return Local;
  }

  void takeNumber() {
    Made.Number = allocate(Setup.getInt64Ty(), "number");
    Number = Starting.CreateLoad(Setup.getInt64Ty(), Made.Number);
    Body.argument(LoopBody::Begin)->replaceAllUsesWith(Number);
    for (Use &End : make_early_inc_range(Body.argument(LoopBody::End)->uses())) {
      auto *By = cast<Instruction>(End.getUser());
      IRBuilder<> Builder(
          isa<PHINode>(By) ? cast<PHINode>(By)->getIncomingBlock(End)->getTerminator() : By);
      End = Builder.CreateNUWAdd(Number, Builder.getInt64(1));
    }
  }

  // A lane takes a record of locals from a stack of free ones, and puts it back when it ends.
  void giveEachLaneItsOwn(ArrayRef<AllocaInst *> Locals) {
    if (Locals.empty())
      return;
    for (IntrinsicInst *Call : allOf<IntrinsicInst>(F))
      if (Call->isLifetimeStartOrEnd())
        Call->eraseFromParent();
    Type *Byte = Setup.getInt8Ty();
    AllocaInst *Records = allocate(Byte, "locals");
    SmallVector<uint8_t, MostLanesWithLocals> Indices(Lanes);
    std::iota(Indices.begin(), Indices.end(), 0);
    AllocaInst *Free = allocateWith(ConstantDataArray::get(F.getContext(), Indices), "free");
    AllocaInst *Taken = allocateWith(Setup.getInt64(0), "taken");
    const auto TopAfter = [&](IRBuilder<> &Builder, int64_t Change) {
      Value *Before = Builder.CreateLoad(Builder.getInt64Ty(), Taken);
      Value *After = Builder.CreateAdd(Before, Builder.getInt64(Change));
      Builder.CreateStore(After, Taken);
      return Builder.CreateGEP(Byte, Free, Change > 0 ? Before : After);
    };
    Value *Index = Starting.CreateLoad(Byte, TopAfter(Starting, 1));
    for (ReturnInst *End : allOf<ReturnInst>(F)) {
      IRBuilder<> Ending(End);
      Ending.CreateStore(Index, TopAfter(Ending, -1));
    }

    uint64_t Size = 0;
    for (AllocaInst *Local : Locals) {
      const uint64_t Each =
          alignTo(*Local->getAllocationSize(F.getDataLayout()), Local->getAlign());
      Size = alignTo(Size, Local->getAlign());
      Value *Offset =
          Starting.CreateMul(Starting.CreateZExt(Index, Setup.getInt64Ty()), Setup.getInt64(Each));
      Local->replaceAllUsesWith(
          Starting.CreateGEP(Byte, Records, Starting.CreateAdd(Offset, Setup.getInt64(Size))));
      Records->setAlignment(std::max(Records->getAlign(), Local->getAlign()));
      Size += Each * Lanes;
      Local->eraseFromParent();
    }
    Records->setAllocatedType(ArrayType::get(Byte, Size));
  }

  // Each lane has its own errno, which is in place during its calls. That of the latest iteration
  // to set it wins.
  void keepErrnoInOrder() {
    SmallVector<CallBase *, 4> Calls = allOf<CallBase>(F);
    erase_if(Calls,
             [&](CallBase *Call) { return !(Body.tools().Summary.traitsOf(*Call) & WritesErrno); });
    if (all_of(Calls, [](const CallBase *Call) { return Call->doesNotReturn(); }))
      return;
    Value *Errno = Body.argument(LoopBody::Parent);
    Type *Int = Setup.getInt32Ty();
    AllocaInst *Own = Made.Variables.emplace_back(allocate(Int, "own.errno"));
    Starting.CreateStore(Starting.getInt32(UnsetErrno), Own);
    for (CallBase *Call : Calls) {
      IRBuilder<> Builder(Call);
      Builder.CreateStore(Builder.CreateLoad(Int, Own), Errno);
      Builder.SetInsertPoint(after(*Call));
      Builder.CreateStore(Builder.CreateLoad(Int, Errno), Own);
    }

    AllocaInst *Latest = allocateWith(Setup.CreateLoad(Int, Errno), "errno");
    AllocaInst *SetBy = allocateWith(Setup.getInt64(0), "set.by");
    for (ReturnInst *End : allOf<ReturnInst>(F)) {
      IRBuilder<> Builder(End);
      Value *Now = Builder.CreateLoad(Int, Own);
      Value *Before = Builder.CreateLoad(Number->getType(), SetBy);
      Value *Wins = Builder.CreateAnd(Builder.CreateICmpNE(Now, Builder.getInt32(UnsetErrno)),
                                      Builder.CreateICmpUGE(Number, Before));
      Builder.CreateStore(Builder.CreateSelect(Wins, Now, Builder.CreateLoad(Int, Latest)), Latest);
      Builder.CreateStore(Builder.CreateSelect(Wins, Number, Before), SetBy);
    }
    Finishing.CreateStore(Finishing.CreateLoad(Int, Latest), Errno);
  }

  // Each iteration starts from nothing, and adds what it has come to at its end.
  void shareTotal(const Reduction &Sum, const Field &Part) {
    const SmallVector<Instruction *, 4> Accesses = accessesOf(Body, Part);
    Instruction *Empty = Starting.Insert(new FreezeInst(Sum.identity(Part.Type)));
    for (Instruction *Load : make_filter_range(Accesses, IsaPred<LoadInst>))
      Load->replaceAllUsesWith(Empty);
    const std::optional<Reduction> Followed = findReduction(
        *Empty, [&](const Instruction &User) { return !is_contained(Accesses, &User); });
    if (Followed && Followed->Op == Sum.Op && !Sum.IsBoolean) {
      TotalOf[Empty] = Made.Totals.size();
      for (Instruction *Link : Followed->Chain)
        TotalOf[Link] = Made.Totals.size();
    }

    Value *Partial = Body.argument(LoopBody::Partial);
    AllocaInst *Total = allocateWith(Part.load(Setup, Partial), "total");
    for (Instruction *Old : Accesses) {
      if (auto *Store = dyn_cast<StoreInst>(Old)) {
        IRBuilder<> Builder(Store);
        Builder.CreateStore(
            Sum.combine(Builder, Builder.CreateLoad(Part.Type, Total), Store->getValueOperand()),
            Total);
      }
      Old->eraseFromParent();
    }
    Part.store(Finishing, Partial, Finishing.CreateLoad(Part.Type, Total));
    Made.Totals.push_back({Sum, Total});
  }

  void moveDependentsToStart() {
    const auto IsOfIteration = [&](const Value *V) {
      return isa<Instruction>(V) && cast<Instruction>(V)->getParent() == Made.Start;
    };
    for (Instruction &I : make_early_inc_range(Entry))
      if (any_of(I.operand_values(), IsOfIteration))
        moveBefore(I, *Made.Start->getTerminator());
  }

  void demoteToVariables() {
    SmallVector<Instruction *, 32> Crossing;
    for (Instruction &I : instructions(F))
      if (I.getParent() != &Entry && any_of(I.users(), [&](const User *By) {
            return isa<PHINode>(By) || cast<Instruction>(By)->getParent() != I.getParent();
          }))
        Crossing.push_back(&I);
    const auto Add = [&](const Instruction *Of, function_ref<AllocaInst *()> Demote) {
      const auto Total = TotalOf.find(Of);
      AllocaInst *Variable = Demote();
      if (Variable)
        Made.Variables.push_back(Variable);
      if (Variable && Total != TotalOf.end())
        Made.Totals[Total->second].Parts.insert(Variable);
    };
    for (Instruction *I : Crossing)
      Add(I, [&] { return DemoteRegToStack(*I); });
    for (PHINode *Phi : allOf<PHINode>(F))
      Add(Phi, [&] { return DemotePHIToStack(Phi); });
  }

  const LoopBody &Body;
  const uint64_t Lanes;
  Function &F;
  BasicBlock &Entry;
  IRBuilder<> Setup, Starting, Finishing;
  Value *Number = nullptr;
  DenseMap<const Instruction *, size_t> TotalOf;
  Iteration Made{};
};

} // namespace

void storePartialOnce(const LoopBody &Body, const PartialLayout &Partial) {
  Function &F = Body.function();
  Value *Whole = Body.argument(LoopBody::Partial);
  for (const Field &Part : make_second_range(Partial.Parts)) {
    const SmallVector<Instruction *, 4> Accesses = accessesOf(Body, Part);
    IRBuilder<> Builder(&F.getEntryBlock().front());
    AllocaInst *Own = Builder.CreateAlloca(Part.Type);
    Builder.CreateStore(Part.load(Builder, Whole), Own);
    for (Instruction *Access : Accesses)
      Access->setOperand(isa<StoreInst>(Access) ? StoreInst::getPointerOperandIndex() : 0, Own);
    for (ReturnInst *End : allOf<ReturnInst>(F)) {
      Builder.SetInsertPoint(End);
      Part.store(Builder, Whole, Builder.CreateLoad(Part.Type, Own));
    }
  }
}

std::optional<uint64_t> localBytes(const LoopBody &Body) {
  uint64_t Bytes = 0;
  for (const AllocaInst *Local : allOf<AllocaInst>(Body.function())) {
    if (!Local->isStaticAlloca())
      return std::nullopt;
    Bytes += alignTo(*Local->getAllocationSize(Local->getDataLayout()), Local->getAlign());
  }
  return Bytes;
}

Iteration isolateIteration(const LoopBody &Body, const PartialLayout &Partial, uint64_t Lanes) {
  Body.keepOneIteration();
  // What is left of the loop's control would otherwise be saved at every cut.
  for (BasicBlock &Block : Body.function())
    if (Block.getSinglePredecessor())
      FoldSingleEntryPHINodes(&Block);
  FunctionPassManager Passes;
  Passes.addPass(DCEPass());
  Passes.run(Body.function(), Body.tools().Analyses);
  giveInvokesABlockToFollow(Body.function());
  return Isolator(Body, Lanes).run(Partial);
}

} // namespace earth
