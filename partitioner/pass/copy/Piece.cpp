#include "copy/Piece.h"

#include "Compat.h"
#include "analysis/LibraryCalls.h"
#include "copy/CodeCopy.h"

#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/SSAUpdater.h"

using namespace llvm;

namespace earth {
namespace {

bool isLifetimeStart(const Instruction *I) {
  const auto *Intrinsic = dyn_cast<IntrinsicInst>(I);
  return Intrinsic && Intrinsic->getIntrinsicID() == Intrinsic::lifetime_start;
}

// Through a pad, or by an exit that a hopeful draft does not take.
bool isReachedOnlyByFailing(const Piece &Code, const BasicBlock *Block) {
  df_iterator_default_set<const BasicBlock *> Seen;
  for (auto Earlier = idf_ext_begin(Block, Seen); Earlier != idf_ext_end(Block, Seen);) {
    if ((*Earlier)->isLandingPad() || is_contained(Code.Failures, *Earlier))
      Earlier.skipChildren();
    else if ((*Earlier)->isEntryBlock() || Code.defines((*Earlier)->getTerminator()))
      return false;
    else
      ++Earlier;
  }
  return true;
}

SmallVector<AllocaInst *, 4> localsWithMarkersIn(const Piece &Code) {
  SmallSetVector<AllocaInst *, 4> Locals;
  for (BasicBlock *Block : Code.Blocks)
    for (Instruction &I : *Block)
      if (I.isLifetimeStartOrEnd())
        if (auto *Local = dyn_cast<AllocaInst>(getUnderlyingObject(markedPointer(I))))
          Locals.insert(Local);
  return Locals.takeVector();
}

constexpr unsigned DeepestArithmetic = 6;

// Not on addresses: the length of a vector is better taken as it is.
bool isArithmetic(const Value *V) {
  const auto *I = dyn_cast<Instruction>(V);
  return isa_and_nonnull<BinaryOperator, CastInst, ICmpInst, MinMaxIntrinsic>(I) &&
         I->getType()->isIntegerTy() && I->getOperand(0)->getType()->isIntegerTy() &&
         !isa<PtrToIntInst>(I->getOperand(0)) && !I->isIntDivRem();
}

// Address arithmetic is redone inside the copy, which then sees which pointers share a base. So is
// finding errno, of which each OS thread has its own.
void addInput(Piece &Code, Value *V, unsigned Depth = 0) {
  if (!isa<Instruction, Argument>(V) || Code.defines(V))
    return;
  if (auto *Local = dyn_cast<AllocaInst>(V); Local && Code.Private.contains(Local))
    return;
  if (isa<GetElementPtrInst>(V) ||
      (Code.RedoesArithmetic && Depth < DeepestArithmetic && isArithmetic(V))) {
    for (Value *Operand : cast<Instruction>(V)->operands())
      addInput(Code, Operand, Depth + 1);
    return;
  }
  if (const auto *Call = dyn_cast<CallInst>(V); !Call || !isErrnoAddress(*Call))
    Code.Inputs.insert(V);
}

SmallVector<BasicBlock *, 2> normalSuccessors(BasicBlock *Block) {
  if (auto *Invoke = dyn_cast<InvokeInst>(Block->getTerminator()))
    return {Invoke->getNormalDest()};
  SmallSetVector<BasicBlock *, 2> Distinct(succ_begin(Block), succ_end(Block));
  return Distinct.takeVector();
}

Obstacle findUnwinding(Piece &Code, function_ref<bool(Instruction &)> MayThrow) {
  bool LeavesFunction = false;
  for (BasicBlock *Block : Code.Blocks) {
    for (Instruction &I : *Block) {
      auto *Invoke = dyn_cast<InvokeInst>(&I);
      if ((Invoke && Code.Blocks.contains(Invoke->getUnwindDest())) || !MayThrow(I))
        continue;
      Code.MayThrow = true;
      LeavesFunction |= !Invoke;
      if (!Invoke)
        continue;
      if (!Code.Unwinding)
        Code.Unwinding = Invoke;
      if (Invoke->getUnwindDest() != Code.Unwinding->getUnwindDest())
        return Reason{"SeveralHandlers", "its exceptions go to several handlers"};
      for (PHINode &Phi : Invoke->getUnwindDest()->phis()) {
        const Value *Seen = Phi.getIncomingValueForBlock(Block);
        if (Code.defines(Seen) || Seen != Phi.getIncomingValueForBlock(Code.Unwinding->getParent()))
          return Reason{"UsedAfterThrow", "a variable that it sets is read after an exception"};
      }
    }
  }
  if (Code.Unwinding && LeavesFunction)
    return Reason{"SeveralHandlers", "its exceptions go to several handlers"};
  return std::nullopt;
}

bool leavesThroughPhi(const Piece &Code, const Use &U) {
  auto *Phi = dyn_cast<PHINode>(U.getUser());
  return Phi && Code.Blocks.contains(Phi->getIncomingBlock(U));
}

SmallVector<Use *, 4> usesOutside(const Piece &Code, Instruction &I) {
  SmallVector<Use *, 4> Outside;
  for (Use &U : I.uses())
    if (!Code.defines(U.getUser()) && !leavesThroughPhi(Code, U))
      Outside.push_back(&U);
  return Outside;
}

Value *outputOnEdge(const Piece &Code, Instruction *Output, BasicBlock *From, BasicBlock *To) {
  if (Code.defines(Output))
    return Output;
  if (Output->getParent() != To)
    return PoisonValue::get(Output->getType());
  return cast<PHINode>(Output)->getIncomingValueForBlock(From);
}

// One return, with a phi for each field: the optimiser does not see through phis of whole structs.
void addReturn(const Piece &Code, CodeCopy &Copy) {
  if (Code.Targets.empty())
    return;
  IRBuilder<> Builder(Copy.newBlock("return"));
  SmallVector<PHINode *, 8> Fields;
  for (Type *Field : cast<StructType>(Copy.function().getReturnType())->elements())
    Fields.push_back(Builder.CreatePHI(Field, 2));
  Value *Result = PoisonValue::get(Copy.function().getReturnType());
  for (const auto [Index, Field] : enumerate(Fields))
    Result = Builder.CreateInsertValue(Result, Field, Index);
  Builder.CreateRet(Result);

  for (BasicBlock *From : Code.Blocks) {
    for (BasicBlock *To : normalSuccessors(From)) {
      if (Code.Blocks.contains(To))
        continue;
      BasicBlock *Leaving = Copy.divertEdge(From, To);
      if (is_contained(Code.Failures, To)) {
        IRBuilder<> Failing(Leaving);
        Failing.CreateIntrinsic(Intrinsic::trap, ArrayRef<Type *>(), {});
        Failing.CreateUnreachable();
        continue;
      }
      BranchInst::Create(Builder.GetInsertBlock(), Leaving);
      Fields[0]->addIncoming(Builder.getInt32(find(Code.Targets, To) - Code.Targets.begin()),
                             Leaving);
      for (const auto [Field, Output] : zip(drop_begin(Fields), Code.Outputs))
        Field->addIncoming(Copy[outputOnEdge(Code, Output, From, To)], Leaving);
    }
  }
}

// The copy cannot begin or end the lifetime of a local of its caller, which therefore lasts for the
// whole call of the caller. Otherwise two that threads use at once could share a stack slot.
void extendSharedLifetimes(const Piece &Code) {
  for (AllocaInst *Local : localsWithMarkersIn(Code))
    if (!Code.Private.contains(Local))
      for (Instruction *User : usersOfLocal(*Local))
        if (User->isLifetimeStartOrEnd())
          User->eraseFromParent();
}

void deliverOutput(const Piece &Code, Instruction *Output, Value *Returned, BasicBlock *From) {
  if (!Code.defines(Output)) {
    cast<PHINode>(Output)->addIncoming(Returned, From);
    return;
  }
  SSAUpdater Merge;
  Merge.Initialize(Output->getType(), Output->getName());
  Merge.AddAvailableValue(Output->getParent(), Output);
  Merge.AddAvailableValue(From, Returned);
  for (Use *U : usesOutside(Code, *Output))
    Merge.RewriteUse(*U);
}

} // namespace

bool Piece::defines(const Value *V) const {
  const auto *I = dyn_cast<Instruction>(V);
  return I && Blocks.contains(const_cast<BasicBlock *>(I->getParent()));
}

SmallVector<Instruction *, 8> usersOfLocal(AllocaInst &Local) {
  SmallSetVector<Instruction *, 8> Users;
  SmallVector<Instruction *, 8> Addresses{&Local};
  while (!Addresses.empty())
    for (User *U : Addresses.pop_back_val()->users()) {
      if (isa<GetElementPtrInst>(U))
        Addresses.push_back(cast<Instruction>(U));
      else
        Users.insert(cast<Instruction>(U));
    }
  return Users.takeVector();
}

void findPrivateLocals(Piece &Code, const DominatorTree &Dominators) {
  for (AllocaInst *Local : localsWithMarkersIn(Code)) {
    const SmallVector<Instruction *, 8> Users = usersOfLocal(*Local);
    const auto *Start = find_if(Users, isLifetimeStart);
    if (!Local->isStaticAlloca() || count_if(Users, isLifetimeStart) != 1 || !Code.defines(*Start))
      continue;
    // If its life ended outside, an address that was stored or returned could be used there.
    const auto StaysInside = [&](Instruction *User) {
      if (!Code.defines(User))
        return (Code.IsHopeful || User->isLifetimeStartOrEnd()) &&
               isReachedOnlyByFailing(Code, User->getParent());
      return User == *Start || Dominators.dominates(*Start, User);
    };
    const auto IsEnd = [&](Instruction *User) {
      return User != *Start && User->isLifetimeStartOrEnd() && Code.defines(User);
    };
    if (all_of(Users, StaysInside) && any_of(Users, IsEnd))
      Code.Private.insert(Local);
  }
}

Obstacle findBoundary(Piece &Code, const DominatorTree &Dominators,
                      function_ref<bool(Instruction &)> MayThrow) {
  if (Obstacle Why = Code.IsHopeful ? std::nullopt : findUnwinding(Code, MayThrow))
    return Why;
  for (BasicBlock *Block : Code.Blocks)
    for (BasicBlock *Next : normalSuccessors(Block))
      if (!Code.Blocks.contains(Next) && !is_contained(Code.Failures, Next) &&
          Code.Targets.insert(Next))
        for (PHINode &Phi : Next->phis())
          Code.Outputs.push_back(&Phi);
  for (Instruction *Output : Code.Outputs)
    for (const Use &Incoming : Output->operands())
      if (leavesThroughPhi(Code, Incoming))
        addInput(Code, Incoming);

  for (BasicBlock *Block : Code.Blocks) {
    for (Instruction &I : *Block) {
      for (Value *Operand : I.operands())
        addInput(Code, Operand);
      const SmallVector<Use *, 4> Outside = usesOutside(Code, I);
      if (Outside.empty())
        continue;
      const auto FollowsTarget = [&](Use *U) { return Dominators.dominates(Code.Targets[0], *U); };
      if (Code.Targets.size() != 1 || (Code.Unwinding && !all_of(Outside, FollowsTarget)))
        return Reason{"UsedAfterThrow", "a variable that it sets is read after an exception"};
      Code.Outputs.push_back(&I);
    }
  }
  return std::nullopt;
}

Function *copyToFunction(const Piece &Code, ArrayRef<Type *> Extra, const Twine &Suffix) {
  LLVMContext &Context = Code.Before->getContext();
  SmallVector<Type *, 8> Results{Type::getInt32Ty(Context)};
  for (const Instruction *Output : Code.Outputs)
    Results.push_back(Output->getType());
  SmallVector<Type *, 8> Parameters;
  for (const Value *Input : Code.Inputs)
    Parameters.push_back(Input->getType());
  append_range(Parameters, Extra);

  CodeCopy Copy(Code.function(),
                FunctionType::get(StructType::get(Context, Results), Parameters, false), Suffix);
  Copy.copy(Code.Blocks.getArrayRef(), [&](Value *Input, IRBuilder<> &) -> Value * {
    if (const auto *Found = find(Code.Inputs, Input); Found != Code.Inputs.end())
      return Copy.argument(Found - Code.Inputs.begin());
    return Copy.recompute(*cast<Instruction>(Input));
  });
  addReturn(Code, Copy);
  Copy.block(Code.entry())->replacePhiUsesWith(Code.Before, Copy.entry().GetInsertBlock());
  Copy.finish(Copy.block(Code.entry()));

  Function &Made = Copy.function();
  if (!Code.MayThrow)
    Made.setDoesNotThrow();
  return &Made;
}

Constant *refusal(const Function &Copy) {
  auto *Result = cast<StructType>(Copy.getReturnType());
  SmallVector<Constant *, 8> Fields{ConstantInt::getSigned(Result->getElementType(0), Refused)};
  for (Type *Output : drop_begin(Result->elements()))
    Fields.push_back(PoisonValue::get(Output));
  return ConstantStruct::get(Result, Fields);
}

CallBase *callCopy(const Piece &Code, IRBuilder<> &Builder, Function &Copy, ArrayRef<Value *> Extra,
                   BasicBlock *OnRefusal) {
  const auto NewBlock = [&](const Twine &Name) {
    return BasicBlock::Create(Builder.getContext(), Name, &Code.function(), Code.entry());
  };
  SmallVector<Value *, 8> Arguments(Code.Inputs.begin(), Code.Inputs.end());
  append_range(Arguments, Extra);
  CallBase *Call = nullptr;
  if (Code.Unwinding) {
    BasicBlock *Pad = Code.Unwinding->getUnwindDest();
    for (PHINode &Phi : Pad->phis())
      Phi.addIncoming(Phi.getIncomingValueForBlock(Code.Unwinding->getParent()),
                      Builder.GetInsertBlock());
    BasicBlock *Returned = NewBlock("returned");
    Call = Builder.CreateInvoke(&Copy, Returned, Pad, Arguments);
    Builder.SetInsertPoint(Returned);
  } else {
    Call = Builder.CreateCall(&Copy, Arguments);
  }
  Call->setCallingConv(Copy.getCallingConv());

  SmallVector<Value *, 8> Values;
  for (unsigned Field = 0; Field <= Code.Outputs.size(); ++Field)
    Values.push_back(Builder.CreateExtractValue(Call, Field));
  BasicBlock *From = Builder.GetInsertBlock();
  ArrayRef<BasicBlock *> Cases = Code.Targets.getArrayRef();
  if (OnRefusal || !Cases.empty()) {
    SwitchInst *Jump = Builder.CreateSwitch(Values[0], OnRefusal ? OnRefusal : Cases.back());
    for (const auto [Index, Target] : enumerate(OnRefusal ? Cases : Cases.drop_back()))
      Jump->addCase(Builder.getInt32(Index), Target);
  } else {
    Builder.CreateUnreachable();
  }
  for (const auto [Field, Output] : enumerate(Code.Outputs))
    deliverOutput(Code, Output, Values[Field + 1], From);
  extendSharedLifetimes(Code);
  return Call;
}

} // namespace earth
