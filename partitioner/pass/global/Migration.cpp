#include "global/Migration.h"

#include "Reporter.h"
#include "annotations/Annotations.h"
#include "copy/AddedCalls.h"
#include "copy/Clones.h"
#include "copy/CodeCopy.h"
#include "earth/abi.h"
#include "emit/Frame.h"
#include "global/Captures.h"
#include "global/GlobalLoop.h"
#include "global/GlobalMemory.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

namespace earth {
namespace {

// Its value names the function as it was before it was cloned.
constexpr StringLiteral MigratesKey = "earth-migrates";

Argument *followedParameter(Function &F) {
  for (Instruction &I : instructions(F)) {
    SmallVector<const Value *, 4> Objects;
    if (const LoadInst *Load = asGlobalLoad(I))
      getUnderlyingObjects(Load->getPointerOperand(), Objects);
    for (const Value *Object : Objects)
      if (const auto *Parameter = dyn_cast<Argument>(Object); isGlobal(Parameter))
        return F.getArg(Parameter->getArgNo());
  }
  return nullptr;
}

Function &emitRemoteCall(Function &Entry, ArrayRef<Field> Fields) {
  IRBuilder<> Builder(Entry.getContext());
  Type *Pointer = Builder.getPtrTy();
  Type *Word = Builder.getInt64Ty();
  Function &Run = *createSibling(
      Entry,
      FunctionType::get(Builder.getVoidTy(), {Pointer, Pointer, Word, Word, Pointer, Pointer, Word},
                        false),
      "migrated");
  Builder.SetInsertPoint(BasicBlock::Create(Entry.getContext(), "entry", &Run));
  SmallVector<Value *, 4> Arguments;
  for (const Field &Each : Fields.take_front(Entry.arg_size()))
    Arguments.push_back(Each.load(Builder, Run.getArg(0)));
  CallInst *Call = Builder.CreateCall(&Entry, Arguments);
  Call->setCallingConv(Entry.getCallingConv());
  Call->setAttributes(Entry.getAttributes().removeFnAttributes(Entry.getContext()));
  if (!Call->getType()->isVoidTy())
    Fields.back().store(Builder, Run.getArg(0), Call);
  Builder.CreateRetVoid();
  locateCalls(Run);
  return Run;
}

Function &moverOf(Function &Entry, unsigned Followed) {
  const std::string Name = (Entry.getName() + ".earth.migrate").str();
  if (Function *Known = Entry.getParent()->getFunction(Name))
    return *Known;
  Function &Mover = *createSibling(Entry, Entry.getFunctionType(), "migrate");
  Mover.setName(Name);
  Mover.addFnAttr(Attribute::NoInline);
  Layout Record(Entry.getDataLayout());
  SmallVector<Field, 4> Fields;
  for (Type *Of : Entry.getFunctionType()->params())
    Fields.push_back(Record.add(Of));
  const bool HasResult = !Entry.getReturnType()->isVoidTy();
  if (HasResult)
    Fields.push_back(Record.add(Entry.getReturnType()));
  const SitePlan Plan({&Entry, sourcePlace(Entry, nullptr), Launch::Guarded, Waits, false, false},
                      LoopDescription{.Run = &emitRemoteCall(Entry, Fields)});

  IRBuilder<> Builder(BasicBlock::Create(Entry.getContext(), "entry", &Mover));
  Value *Frame = Record.allocate(Mover, "frame");
  for (const auto [Parameter, Place] : zip(Mover.args(), Fields))
    Place.store(Builder, Frame, &Parameter);
  const GlobalLoopDescription Loop{.Plan = Plan.plan(),
                                   .Flags = EARTH_LOOP_SPREADS | EARTH_LOOP_ANCHOR_IS_WRITTEN,
                                   .FrameSize = Record.size()};
  callRuntime(Builder, EntryPoint::GlobalLoopRun,
              {Loop.define(Entry), Builder.getInt64(1), Frame,
               Builder.CreatePtrToInt(Mover.getArg(Followed), Builder.getInt64Ty()),
               Builder.getInt64(1)});
  HasResult ? Builder.CreateRet(Fields.back().load(Builder, Frame)) : Builder.CreateRetVoid();
  locateCalls(Mover);
  return Mover;
}

} // namespace

void markMigratingRecursions(Module &M, const Summaries &Summary, Reporter &Report) {
  for (Function &F : M) {
    if (!isOnNodes(F) || !Summary.isRecursive(F) || isHelper(F) || isSerial(F) || isRemote(F))
      continue;
    Argument *Followed = followedParameter(F);
    if (!Followed || !needsNoCaptures(F, Summary))
      continue;
    Followed->addAttr(Attribute::get(F.getContext(), MigratesKey, F.getName()));
    Report.threaded({.In = &F, .IsAboutNodes = true}, "Migrates",
                    "made the recursion move to the node of its argument");
  }
}

void emitMigration(Function &F, const LocalTests &Tests) {
  const auto MarkOf = [&](const Argument &Parameter) {
    return F.getAttributes().getParamAttr(Parameter.getArgNo(), MigratesKey);
  };
  Argument *Followed =
      find_if(F.args(), [&](const Argument &Each) { return MarkOf(Each).isValid(); });
  Function *Entry = Followed != F.arg_end()
                        ? F.getParent()->getFunction(MarkOf(*Followed).getValueAsString())
                        : nullptr;
  if (!Entry)
    return;
  F.removeParamAttr(Followed->getArgNo(), MigratesKey);
  divertOnEntry(F, moverOf(*Entry, Followed->getArgNo()), /*IsRare=*/true,
                [&](IRBuilder<> &Builder) {
                  Value *IsElsewhere =
                      Builder.CreateNot(Tests.find(Builder, Followed, Builder.getInt64(1)).IsHere);
                  return Builder.CreateAnd(IsElsewhere, Builder.CreateIsNotNull(Followed));
                });
  const Instruction &Test = *F.getEntryBlock().getTerminator();
  BasicBlock *Asking = Test.getSuccessor(0);
  BasicBlock *Moving = Asking->splitBasicBlock(Asking->begin(), "migrate");
  IRBuilder<> Builder(Asking->getTerminator());
  Value *Pays = callRuntime(Builder, EntryPoint::GlobalShouldMigrate,
                            Builder.CreatePtrToInt(Followed, Builder.getInt64Ty()));
  ReplaceInstWithInst(Asking->getTerminator(), BranchInst::Create(Moving, Test.getSuccessor(1),
                                                                  Builder.CreateIsNotNull(Pays)));
}

} // namespace earth
