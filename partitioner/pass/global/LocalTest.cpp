#include "global/LocalTest.h"

#include "earth/abi.h"
#include "global/GlobalMemory.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/MDBuilder.h"

using namespace llvm;

namespace earth {

LocalTests::LocalTests(LLVMContext &Context) {
  MDBuilder Make(Context);
  Table = MDNode::get(
      Context, Make.createAnonymousAliasScope(Make.createAnonymousAliasScopeDomain("segments")));
}

Value *LocalTests::read(IRBuilder<> &Builder, Type *Of, Value *From) const {
  LoadInst *Load = Builder.CreateLoad(Of, From);
  Load->setMetadata(LLVMContext::MD_alias_scope, Table);
  return Load;
}

void LocalTests::markHarmless(Instruction &Access) const {
  Access.setMetadata(LLVMContext::MD_noalias,
                     MDNode::concatenate(Access.getMetadata(LLVMContext::MD_noalias), Table));
}

// Any entry gives a true answer, so it is that of the array's start, which changes less often.
LocalPlace LocalTests::find(IRBuilder<> &Builder, Value *Pointer, Value *Size) const {
  Type *Word = Builder.getInt64Ty();
  Value *Array = getUnderlyingObject(Pointer);
  Value *Number = Builder.CreateAnd(
      Builder.CreateLShr(Builder.CreatePtrToInt(isGlobal(Array) ? Array : Pointer, Word),
                         EARTH_SEGMENT_SHIFT),
      EARTH_SEGMENT_COUNT - 1);
  Module &M = *Builder.GetInsertBlock()->getModule();
  Value *Entry = Builder.CreateInBoundsGEP(
      ArrayType::get(Builder.getInt8Ty(), sizeof(earth_segment)),
      read(Builder, Builder.getPtrTy(), M.getOrInsertGlobal("earth_segments", Builder.getPtrTy())),
      Number);
  const auto Field = [&](Type *Of, uint64_t Offset) {
    return read(Builder, Of,
                Builder.CreateConstInBoundsGEP1_64(Builder.getInt8Ty(), Entry, Offset));
  };
  Value *First = Field(Word, offsetof(earth_segment, first));
  Value *Starts =
      Builder.CreateBinaryIntrinsic(Intrinsic::usub_sat, Field(Word, offsetof(earth_segment, size)),
                                    Builder.CreateSub(Size, Builder.getInt64(1)));
  Value *Offset = Builder.CreateSub(Builder.CreatePtrToInt(Pointer, Word), First);
  Value *Address =
      Builder.CreatePtrAdd(Field(Builder.getPtrTy(), offsetof(earth_segment, address)), Offset);
  return {Builder.CreateICmpULT(Offset, Starts), Address};
}

Value *LocalTests::findAll(IRBuilder<> &Builder, ArrayRef<LoadInst *> Loads,
                           SmallVectorImpl<Value *> &Addresses) const {
  Value *AreHere = Builder.getTrue();
  for (LoadInst *Load : Loads) {
    const LocalPlace Found =
        find(Builder, Load->getPointerOperand(), Builder.getInt64(accessedBytes(*Load)));
    AreHere = Builder.CreateAnd(Found.IsHere, AreHere);
    Addresses.push_back(Found.Address);
  }
  return AreHere;
}

uint64_t accessedBytes(const Instruction &LoadOrStore) {
  return LoadOrStore.getDataLayout().getTypeStoreSize(
      getLoadStoreType(const_cast<Instruction *>(&LoadOrStore)));
}

} // namespace earth
