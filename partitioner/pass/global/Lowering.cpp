#include "global/Lowering.h"

#include "Compat.h"
#include "annotations/Annotations.h"
#include "copy/AddedCalls.h"
#include "earth/abi.h"
#include "emit/RuntimeAbi.h"
#include "global/GlobalMemory.h"
#include "global/Migration.h"
#include "global/Neighbours.h"
#include "global/RemoteLoads.h"
#include "global/Scans.h"
#include "global/Versions.h"

#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/LowerAtomic.h"

using namespace llvm;

namespace earth {
namespace {

static_assert(sizeof(earth_part) == 24);

class Lowerer {
public:
  explicit Lowerer(Function &F) : F(F), Builder(F.getContext()), Tests(F.getContext()) {}

  void run(FunctionAnalysisManager &Analyses) {
    if (!F.hasOptNone()) {
      testScansOnce(F, Tests, Analyses);
      joinNeighbours(globalLoadsIn(F), Analyses);
      for (const LoadGroup &Group : groupRemoteLoads(globalLoadsIn(F)))
        lowerLoads(Group);
    }
    const TargetLibraryInfo Library = Analyses.getResult<TargetLibraryAnalysis>(F);
    for (Instruction *I : SmallVector<Instruction *>(make_pointer_range(instructions(F))))
      if (isGlobalAccess(*I))
        lower(*I);
      else if (auto *Call = dyn_cast<CallBase>(I))
        checkCall(*Call, Library);
    emitMigration(F, Tests);
  }

private:
  // One serves the whole function, since no two calls need it at once.
  Value *buffer(uint64_t Size, Align Needed) {
    if (!Buffer)
      Buffer = IRBuilder<>(&F.getEntryBlock().front())
                   .CreateAlloca(Builder.getInt64Ty(), nullptr, "remote");
    BufferWords = std::max(BufferWords, divideCeil(Size, sizeof(uint64_t)));
    Buffer->setAllocatedType(ArrayType::get(Builder.getInt64Ty(), BufferWords));
    Buffer->setAlignment(std::max(Buffer->getAlign(), Needed));
    return Buffer;
  }

  Value *numberOf(Value *Pointer) { return Builder.CreatePtrToInt(Pointer, Builder.getInt64Ty()); }

  Value *call(EntryPoint Which, ArrayRef<Value *> Arguments) {
    CallInst *Call = callRuntime(Builder, Which, Arguments);
    Tests.markHarmless(*Call);
    return Call;
  }

  void storePart(Value *Parts, size_t Index, Value *From, Value *To, Value *Size) {
    for (const auto [Field, Word] : enumerate(std::array{numberOf(From), To, Size}))
      Builder.CreateStore(
          Word, Builder.CreateConstInBoundsGEP1_64(Builder.getInt64Ty(), Parts, 3 * Index + Field));
  }

  void lowerLoads(ArrayRef<LoadInst *> Loads) {
    Builder.SetInsertPoint(Loads.front());
    BasicBlock *Tested = Builder.GetInsertBlock();
    SmallVector<Value *, 4> Addresses;
    Value *IsRemote = Builder.CreateNot(Tests.findAll(Builder, Loads, Addresses));
    Builder.SetInsertPoint(SplitBlockAndInsertIfThen(
        IsRemote, Loads.front(), false, MDBuilder(F.getContext()).createUnlikelyBranchWeights()));
    uint64_t End = Loads.size() * sizeof(earth_part);
    for (const auto [Index, Load] : enumerate(Loads)) {
      const uint64_t Offset = alignTo(End, Load->getAlign());
      End = Offset + accessedBytes(*Load);
      Value *Room = Builder.CreateConstInBoundsGEP1_64(Builder.getInt8Ty(),
                                                       buffer(End, Load->getAlign()), Offset);
      storePart(Buffer, Index, Load->getPointerOperand(), Room, Builder.getInt64(End - Offset));
      PHINode *Either = PHINode::Create(Builder.getPtrTy(), 2, "", Load->getParent()->begin());
      Either->addIncoming(Addresses[Index], Tested);
      Either->addIncoming(Room, Builder.GetInsertBlock());
      Load->setOperand(0, Either);
      // The runtime writes the value, whatever `restrict` has said.
      Load->setMetadata(LLVMContext::MD_alias_scope, nullptr);
      Load->setMetadata(LLVMContext::MD_noalias, nullptr);
      Load->setMetadata(LLVMContext::MD_tbaa, nullptr);
      Load->setMetadata(LLVMContext::MD_invariant_load, nullptr);
    }
    call(EntryPoint::GlobalLoad, {Buffer, Builder.getInt64(Loads.size())});
  }

  void lowerStore(StoreInst &Store) {
    Value *Size = Builder.getInt64(accessedBytes(Store));
    const LocalPlace Found = Tests.find(Builder, Store.getPointerOperand(), Size);
    Instruction *IfHere = nullptr, *IfRemote = nullptr;
    SplitBlockAndInsertIfThenElse(Found.IsHere, &Store, &IfHere, &IfRemote,
                                  MDBuilder(F.getContext()).createLikelyBranchWeights());
    Builder.SetInsertPoint(IfRemote);
    Builder.CreateAlignedStore(Store.getValueOperand(),
                               buffer(accessedBytes(Store), Store.getAlign()), Store.getAlign());
    call(EntryPoint::GlobalStore, {numberOf(Store.getPointerOperand()), Buffer, Size});
    moveBefore(Store, *IfHere);
    Store.setOperand(1, Found.Address);
    Tests.markHarmless(Store);
  }

  void lowerBlock(MemIntrinsic &Block) {
    Value *To = Block.getRawDest();
    Value *From = Block.getArgOperand(1);
    Value *Size = Builder.CreateZExt(Block.getLength(), Builder.getInt64Ty());
    if (isa<MemSetInst>(Block)) {
      call(EntryPoint::GlobalFill,
           {numberOf(To), Builder.CreateZExt(From, Builder.getInt32Ty()), Size});
    } else if (!isGlobal(To)) {
      storePart(buffer(sizeof(earth_part), Align(8)), 0, From, To, Size);
      call(EntryPoint::GlobalLoad, {Buffer, Builder.getInt64(1)});
    } else if (isGlobal(From)) {
      call(EntryPoint::GlobalMove, {numberOf(To), numberOf(From), Size});
    } else {
      call(EntryPoint::GlobalStore, {numberOf(To), From, Size});
    }
    Block.eraseFromParent();
  }

  Value *wordOf(Value *V) {
    return Builder.CreateZExt(Builder.CreateBitOrPointerCast(V, bitsOf(V->getType())),
                              Builder.getInt64Ty());
  }
  Value *fromWord(Value *Word, Type *To) {
    return Builder.CreateBitOrPointerCast(Builder.CreateTrunc(Word, bitsOf(To)), To);
  }
  Type *bitsOf(Type *Of) { return Builder.getIntNTy(F.getDataLayout().getTypeSizeInBits(Of)); }
  Value *sizeOf(Type *Of) { return Builder.getInt64(F.getDataLayout().getTypeStoreSize(Of)); }

  Value *exchange(Value *Pointer, Type *Of, Value *Expected, Value *Desired) {
    return call(EntryPoint::GlobalExchange, {numberOf(Pointer), sizeOf(Of), Expected, Desired});
  }

  // Tries until no other has come between. Returns the old value.
  Value *update(Instruction &At, Value *Pointer, AtomicRMWInst::BinOp Operation, Value *Operand) {
    BasicBlock *Before = At.getParent();
    BasicBlock *Again = SplitBlock(Before, &At);
    BasicBlock *Done = SplitBlock(Again, &At);
    Again->getTerminator()->eraseFromParent();
    Builder.SetInsertPoint(Again);
    PHINode *Guess = Builder.CreatePHI(Builder.getInt64Ty(), 2);
    Value *Old = fromWord(Guess, Operand->getType());
    Value *Found = exchange(Pointer, Operand->getType(), Guess,
                            wordOf(buildAtomicRMWValue(Operation, Builder, Old, Operand)));
    Builder.CreateCondBr(Builder.CreateICmpEQ(Found, Guess), Done, Again);
    Guess->addIncoming(Builder.getInt64(0), Before);
    Guess->addIncoming(Found, Again);
    return Old;
  }

  // Returns what stands for its result, if it has one.
  Value *lowerAtomic(Instruction &I) {
    if (auto *Load = dyn_cast<LoadInst>(&I))
      return fromWord(exchange(Load->getPointerOperand(), I.getType(), Builder.getInt64(0),
                               Builder.getInt64(0)),
                      I.getType());
    if (auto *Store = dyn_cast<StoreInst>(&I))
      return update(I, Store->getPointerOperand(), AtomicRMWInst::Xchg, Store->getValueOperand());
    Value *Pointer = I.getOperand(0);
    Value *Operand = I.getOperand(1);
    if (const auto *Update = dyn_cast<AtomicRMWInst>(&I)) {
      if (Update->getOperation() == AtomicRMWInst::Add && I.use_empty() &&
          Update->getOrdering() == AtomicOrdering::Monotonic)
        return call(EntryPoint::GlobalAdd,
                    {numberOf(Pointer), sizeOf(I.getType()), wordOf(Operand)});
      return update(I, Pointer, Update->getOperation(), Operand);
    }
    Value *Expected = wordOf(Operand);
    Value *Found = exchange(Pointer, Operand->getType(), Expected, wordOf(I.getOperand(2)));
    Value *Result = Builder.CreateInsertValue(PoisonValue::get(I.getType()),
                                              fromWord(Found, Operand->getType()), 0);
    return Builder.CreateInsertValue(Result, Builder.CreateICmpEQ(Found, Expected), 1);
  }

  void refuse(const Twine &What) {
    F.getContext().emitError("in '" + demangle(originName(F)) + "': " + What +
                             " cannot be used on EARTH_GLOBAL memory");
  }

  void lower(Instruction &I) {
    Builder.SetInsertPoint(&I);
    if (auto *Block = dyn_cast<MemIntrinsic>(&I))
      return lowerBlock(*Block);
    if (!I.isAtomic())
      return isa<LoadInst>(I) ? lowerLoads(cast<LoadInst>(&I)) : lowerStore(cast<StoreInst>(I));
    Type *Accessed =
        isa<LoadInst, StoreInst>(I) ? getLoadStoreType(&I) : I.getOperand(1)->getType();
    if (F.getDataLayout().getTypeStoreSize(Accessed) > sizeof(uint64_t))
      return refuse("an atomic operation of over 8 bytes");
    if (Value *Result = lowerAtomic(I); !I.use_empty())
      I.replaceAllUsesWith(Result);
    I.eraseFromParent();
  }

  // The C library would fault, or worse, report that a system call had failed.
  void checkCall(CallBase &Call, const TargetLibraryInfo &Library) {
    const Function *Callee = Call.getCalledFunction();
    if (LibFunc Known = NotLibFunc;
        !Callee || !(Callee->isIntrinsic() ||
                     (Callee->isDeclaration() && Library.getLibFunc(Callee->getName(), Known))))
      return;
    for (Use &Argument : make_range(Call.arg_begin(), Call.arg_begin() + Callee->arg_size())) {
      if (!isGlobal(Argument) &&
          !(Argument->getType()->isPointerTy() && isGlobal(getUnderlyingObject(Argument))))
        continue;
      Builder.SetInsertPoint(&Call);
      if (!Callee->isIntrinsic())
        call(EntryPoint::GlobalExpose,
             {numberOf(Argument), Builder.CreateGlobalString(Callee->getName())});
      else if (!Call.doesNotAccessMemory() && Call.getIntrinsicID() != Intrinsic::prefetch &&
               !cast<IntrinsicInst>(Call).isAssumeLikeIntrinsic())
        refuse(Callee->getName());
    }
  }

  Function &F;
  IRBuilder<> Builder;
  const LocalTests Tests;
  AllocaInst *Buffer = nullptr;
  uint64_t BufferWords = 0;
};

} // namespace

SmallVector<Function *, 8> lowerGlobalAccesses(Module &M, FunctionAnalysisManager &Analyses) {
  SmallVector<Function *, 8> Changed;
  for (Function &F : M)
    if (mentionsGlobalMemory(F))
      Changed.push_back(&F);
  for (Function *F : Changed) {
    removeUnreachableBlocks(*F);
    revealGlobalAccesses(*F, Analyses);
    Lowerer(*F).run(Analyses);
    forgetInferredAttributes(*F);
    locateCalls(*F);
    Analyses.invalidate(*F, PreservedAnalyses::none());
  }
  return Changed;
}

} // namespace earth
