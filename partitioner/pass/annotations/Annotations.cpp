#include "annotations/Annotations.h"

#include "Compat.h"
#include "analysis/LibraryCalls.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace earth {
namespace {

constexpr StringLiteral RemoteKey = "earth-remote";
constexpr StringLiteral SerialKey = "earth-serial";
constexpr StringLiteral PureKey = "earth-pure";
constexpr StringLiteral StandInKey = "earth-stand-in";
constexpr StringLiteral HelperKey = "earth-helper";
constexpr StringLiteral PlaceKey = "earth-place";
constexpr StringLiteral FinishedKey = "earth-finished";
constexpr StringLiteral BudgetKey = "earth-takes-budget";
constexpr StringLiteral OriginKey = "earth-origin";
constexpr StringLiteral VersionKey = "earth-version-of";
constexpr StringLiteral ForallKey = "earth.forall";
constexpr StringLiteral HandlerValueKey = "earth.handler.value";
constexpr StringLiteral JoinMarkName = "earth.join";
constexpr StringLiteral FileReadName = "earth_pread";

void keepOutOfLine(Function &F) {
  F.removeFnAttr(Attribute::AlwaysInline);
  F.addFnAttr(Attribute::NoInline);
}

bool callsUnknownCode(const Function &First) {
  SmallSetVector<const Function *, 8> Reached;
  Reached.insert(&First);
  for (size_t Index = 0; Index < Reached.size(); ++Index)
    for (const Instruction &I : instructions(Reached[Index])) {
      const auto *Call = dyn_cast<CallBase>(&I);
      if (!Call || isa<IntrinsicInst>(Call) || isMathCall(*Call))
        continue;
      if (!Call->getCalledFunction() || Call->getCalledFunction()->isDeclaration())
        return true;
      Reached.insert(Call->getCalledFunction());
    }
  return false;
}

bool declaresFileRead(const Function *F) {
  return F && F->getName() == FileReadName && F->isDeclaration() && F->arg_size() == 4 &&
         F->getArg(1)->getType()->isPointerTy() && F->getArg(2)->getType()->isIntegerTy();
}

// In the header, `noescape` would give the function another type than that of pread.
bool describeFileRead(Module &M) {
  Function *Read = M.getFunction(FileReadName);
  if (!declaresFileRead(Read))
    return false;
  Read->addParamAttr(1, noCapture(Read->getContext()));
  return true;
}

} // namespace

StringRef spelling(Statement Kind) {
  switch (Kind) {
  case Statement::Forall:
    return "earth_forall";
  case Statement::Parallel:
    return "earth_parallel";
  case Statement::Task:
    return "earth_task";
  case Statement::Ordered:
    return "earth_ordered";
  }
  llvm_unreachable("a statement of no kind");
}

bool readFunctionAnnotations(Module &M) {
  bool Changed = describeFileRead(M);
  const GlobalVariable *Table = M.getNamedGlobal("llvm.global.annotations");
  if (!Table || !Table->hasInitializer())
    return Changed;
  for (const Use &Row : Table->getInitializer()->operands()) {
    const auto *Entry = dyn_cast<ConstantStruct>(Row);
    auto *F = Entry ? dyn_cast<Function>(Entry->getOperand(0)->stripPointerCasts()) : nullptr;
    StringRef Text;
    if (!F || !getConstantStringInfo(Entry->getOperand(1), Text))
      continue;
    if (Text == "earth.pure") {
      F->addFnAttr(PureKey);
      if (callsUnknownCode(*F)) // Inlined, those calls would have nothing to vouch for them.
        keepOutOfLine(*F);
      Changed = true;
    }
    if (Text != "earth.remote" && Text != "earth.serial")
      continue;
    F->addFnAttr(Text == "earth.remote" ? RemoteKey : SerialKey);
    keepOutOfLine(*F);
    Changed = true;
  }
  return Changed;
}

void markRemote(Function &F) { F.addFnAttr(RemoteKey); }
bool isRemote(const Function &F) { return F.hasFnAttribute(RemoteKey); }
bool isSerial(const Function &F) { return F.hasFnAttribute(SerialKey); }
bool isPure(const Function &F) { return F.hasFnAttribute(PureKey); }

void markSerial(Function &F) {
  F.addFnAttr(SerialKey);
  keepOutOfLine(F);
}

bool isFileRead(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  return Call && declaresFileRead(Call->getCalledFunction());
}

void markHelper(Function &F, std::optional<Statement> Kind, StringRef Place) {
  F.addFnAttr(HelperKey, Kind ? spelling(*Kind) : "");
  F.addFnAttr(PlaceKey, Place);
  keepOutOfLine(F);
}

bool isHelper(const Function &F) { return F.hasFnAttribute(HelperKey); }

bool isHelper(const Function &F, Statement Kind) {
  return F.getFnAttribute(HelperKey).getValueAsString() == spelling(Kind);
}

StringRef helperPlace(const Function &F) { return F.getFnAttribute(PlaceKey).getValueAsString(); }

Function *calledHelper(const Instruction &I, Statement Kind) {
  const auto *Call = dyn_cast<CallBase>(&I);
  Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return Callee && isHelper(*Callee, Kind) ? Callee : nullptr;
}

void markForallLoop(Loop &L, StringRef Place) {
  LLVMContext &Context = L.getHeader()->getContext();
  MDNode *Mark =
      MDNode::get(Context, {MDString::get(Context, ForallKey), MDString::get(Context, Place)});
  // Unrolling would take the loop away. The vectoriser still interleaves it.
  MDNode *Rolled = MDNode::get(Context, MDString::get(Context, "llvm.loop.unroll.disable"));
  L.setLoopID(makePostTransformationMetadata(Context, L.getLoopID(), {}, {Mark, Rolled}));
}

bool isForallLoop(const Loop &L, const Function &Body) {
  const MDNode *Mark = findOptionMDForLoop(&L, ForallKey);
  return Mark && cast<MDString>(Mark->getOperand(1))->getString() == helperPlace(Body);
}

void insertJoinMark(Instruction &Before) {
  IRBuilder<> Builder(&Before);
  FunctionCallee Mark = Before.getModule()->getOrInsertFunction(JoinMarkName, Builder.getVoidTy());
  Builder.CreateCall(Mark)->setDoesNotThrow();
}

bool isJoinMark(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  return Call && Call->getCalledOperand()->getName() == JoinMarkName;
}

void removeJoinMarks(Module &M) {
  Function *Mark = M.getFunction(JoinMarkName);
  if (!Mark)
    return;
  for (User *Call : make_early_inc_range(Mark->users()))
    cast<Instruction>(Call)->eraseFromParent();
  Mark->eraseFromParent();
}

void demoteHandlerValue(PHINode &Phi) {
  if (AllocaInst *Local = DemotePHIToStack(&Phi))
    Local->setMetadata(HandlerValueKey, MDNode::get(Local->getContext(), {}));
}

bool isHandlerValue(const Instruction &Local) { return Local.hasMetadata(HandlerValueKey); }

void markFinished(Function &F) { F.addFnAttr(FinishedKey); }
bool isFinished(const Function &F) { return F.hasFnAttribute(FinishedKey); }

void markTakesBudget(Function &F) { F.addFnAttr(BudgetKey); }
bool takesBudget(const Function &F) { return F.hasFnAttribute(BudgetKey); }

void markStandIn(Function &F) { F.addFnAttr(StandInKey); }
bool isStandIn(const Function &F) { return F.hasFnAttribute(StandInKey); }

void markAsVersionOf(Function &Version, const Function &Source) {
  Version.addFnAttr(VersionKey, originName(Source));
  if (!isGenerated(Source))
    Version.removeFnAttr(OriginKey);
}

StringRef originName(const Function &F) {
  for (const StringRef Key : {OriginKey, VersionKey})
    if (F.hasFnAttribute(Key))
      return F.getFnAttribute(Key).getValueAsString();
  return F.getName();
}

void clearMarks(Function &F) {
  for (const StringRef Key :
       {RemoteKey, SerialKey, PureKey, StandInKey, HelperKey, PlaceKey, FinishedKey, BudgetKey})
    F.removeFnAttr(Key);
}

bool isGenerated(const Function &F) { return F.hasFnAttribute(OriginKey); }

void setOrigin(Function &Made, const Function &Source) {
  Made.addFnAttr(OriginKey, originName(Source));
}

} // namespace earth
