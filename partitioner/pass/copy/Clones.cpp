#include "copy/Clones.h"

#include "Compat.h"
#include "annotations/Annotations.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace earth {
namespace {

constexpr size_t LargestBaseCase = 24;

// The first blocks of `F` that could be run twice with no harm done. They hold no cycle.
SmallSetVector<BasicBlock *, 4> harmlessBlocks(Function &F) {
  SmallSetVector<BasicBlock *, 4> Harmless;
  SmallPtrSet<const BasicBlock *, 16> Earlier;
  size_t Size = 0;
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F)) {
    const auto Preds = predecessors(Block);
    const bool IsReached = Block->isEntryBlock() ||
                           any_of(Preds, [&](BasicBlock *From) { return Harmless.contains(From); });
    const bool IsHeader =
        !all_of(Preds, [&](const BasicBlock *From) { return Earlier.contains(From); });
    const bool Acts = any_of(*Block, [](const Instruction &I) {
      return I.mayHaveSideEffects() || (isa<CallBase>(I) && !isa<IntrinsicInst>(I));
    });
    Earlier.insert(Block);
    const size_t Grown = Size + Block->sizeWithoutDebug();
    if (IsReached && !IsHeader && !Acts && Grown <= LargestBaseCase) {
      Harmless.insert(Block);
      Size = Grown;
    }
  }
  return Harmless;
}

} // namespace

Function *cloneFunction(Function &F, ArrayRef<Type *> Extra, const Twine &Suffix,
                        ValueMapTypeRemapper *Types, ValueMaterializer *Values) {
  SmallVector<Type *, 8> Parameters(F.getFunctionType()->params());
  append_range(Parameters, Extra);
  Type *Signature = FunctionType::get(F.getReturnType(), Parameters, false);
  Function *Made =
      Function::Create(cast<FunctionType>(Types ? Types->remapType(Signature) : Signature),
                       GlobalValue::InternalLinkage, F.getName() + Suffix, F.getParent());
  ValueToValueMapTy Copies;
  for (const auto [Old, New] : zip(F.args(), Made->args()))
    Copies[&Old] = &New;
  SmallVector<ReturnInst *, 2> Returns;
  CloneFunctionInto(Made, &F, Copies, CloneFunctionChangeType::LocalChangesOnly, Returns, "",
                    nullptr, Types, Values);
  Made->setVisibility(GlobalValue::DefaultVisibility);
  Made->setDLLStorageClass(GlobalValue::DefaultStorageClass);
  Made->setDSOLocal(true);
  setOrigin(*Made, F);
  return Made;
}

CallInst *returnCall(IRBuilder<> &Builder, Function &Callee, ArrayRef<Value *> Extra) {
  SmallVector<Value *, 8> Arguments(
      make_pointer_range(Builder.GetInsertBlock()->getParent()->args()));
  Arguments.truncate(Callee.arg_size() - Extra.size());
  append_range(Arguments, Extra);
  CallInst *Call = Builder.CreateCall(&Callee, Arguments);
  Call->setCallingConv(Callee.getCallingConv());
  Call->setAttributes(Callee.getAttributes().removeFnAttributes(Builder.getContext()));
  if (Call->getType()->isVoidTy())
    Builder.CreateRetVoid();
  else
    Builder.CreateRet(Call);
  return Call;
}

void divertOnEntry(Function &F, Function &Instead, bool IsRare,
                   function_ref<Value *(IRBuilder<> &)> Condition) {
  BasicBlock &Entry = F.getEntryBlock();
  BasicBlock *Body = Entry.splitBasicBlock(Entry.begin(), "body");
  for (Instruction &I : make_early_inc_range(*Body))
    if (auto *Local = dyn_cast<AllocaInst>(&I); Local && isa<Constant>(Local->getArraySize()))
      moveBefore(*Local, *Entry.getTerminator());
  Entry.getTerminator()->eraseFromParent();
  IRBuilder<> Builder(&Entry);
  BasicBlock *Diverted = BasicBlock::Create(F.getContext(), "diverted", &F);
  Builder.CreateCondBr(Condition(Builder), Diverted, Body,
                       IsRare ? MDBuilder(F.getContext()).createUnlikelyBranchWeights() : nullptr);
  // The back end finds parameters for a debugger only by records in the entry block.
  for (Instruction &I : *Body)
    for (DbgVariableRecord &Record : make_early_inc_range(filterDbgVars(I.getDbgRecordRange())))
      if (Record.getVariable()->isParameter() && !Record.getDebugLoc().getInlinedAt() &&
          !Record.hasArgList() && isa_and_nonnull<Argument>(Record.getVariableLocationOp(0))) {
        Record.removeFromParent();
        Entry.insertDbgRecordBefore(&Record, Entry.getTerminator()->getIterator());
      }
  Builder.SetInsertPoint(Diverted);
  CallInst *Call = returnCall(Builder, Instead, {});
  if (!Instead.getAttributes().hasAttrSomewhere(Attribute::ByVal))
    Call->setTailCall();
}

Function *cloneBaseCase(Function &F, Function &Otherwise) {
  if (none_of(harmlessBlocks(F),
              [](BasicBlock *Block) { return isa<ReturnInst>(Block->getTerminator()); }))
    return nullptr;
  Function *Made = cloneFunction(F, Otherwise.getFunctionType()->params().drop_front(F.arg_size()),
                                 ".earth.base");
  const SmallSetVector<BasicBlock *, 4> Harmless = harmlessBlocks(*Made);
  IRBuilder<> Builder(BasicBlock::Create(F.getContext(), "otherwise", Made));
  returnCall(Builder, Otherwise, {});
  for (BasicBlock *Block : Harmless)
    for (BasicBlock *Next : SmallVector<BasicBlock *>(successors(Block)))
      if (!Harmless.contains(Next))
        Block->getTerminator()->replaceSuccessorWith(Next, Builder.GetInsertBlock());
  EliminateUnreachableBlocks(*Made);
  return Made;
}

} // namespace earth
