#include "analysis/Effects.h"

#include "Compat.h"
#include "analysis/FailurePaths.h"
#include "analysis/LibraryCalls.h"
#include "analysis/PrivateMemory.h"
#include "annotations/Annotations.h"
#include "global/GlobalMemory.h"

#include "llvm/ADT/SCCIterator.h"
#include "llvm/Analysis/CallGraph.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

#include <deque>

using namespace llvm;

namespace earth {
namespace {

// Past this many kinds of access a summary drops their types; past twice as many it is opaque.
constexpr size_t MostAccesses = 48;
// Rounds after which a range that still grows, as in `f(p + 1)`, is taken to have no bound.
constexpr unsigned RoundsBeforeWidening = 2;

bool hasVisibleBody(const Function &F) { return !F.isDeclaration() && !F.isInterposable(); }

Access typedAccess(Instruction &I, Value *Pointer, Type *Accessed, bool Writes) {
  Access Touch{.Pointer = Pointer, .Writes = Writes, .At = &I};
  Touch.Type = I.getMetadata(LLVMContext::MD_tbaa);
  const TypeSize Size = I.getDataLayout().getTypeStoreSize(Accessed);
  if (!Size.isScalable())
    Touch.Bytes = ByteRange{0, static_cast<int64_t>(Size.getFixedValue())};
  return Touch;
}

bool commutes(const AtomicRMWInst &Update) {
  return Update.use_empty() && !Update.isVolatile() && !Update.isFloatingPointOperation() &&
         Update.getOperation() != AtomicRMWInst::Xchg;
}

Effects effectsOfPlain(Instruction &I) {
  if (auto *Load = dyn_cast<LoadInst>(&I); Load && !Load->isVolatile())
    return {Load->isAtomic() ? CommutingAtomic : 0U,
            {typedAccess(I, Load->getPointerOperand(), Load->getType(), false)}};
  if (auto *Store = dyn_cast<StoreInst>(&I); Store && Store->isSimple())
    return {0, {typedAccess(I, Store->getPointerOperand(), getLoadStoreType(Store), true)}};
  if (auto *Update = dyn_cast<AtomicRMWInst>(&I); Update && commutes(*Update))
    return {CommutingAtomic, {}};
  if (auto *Next = dyn_cast<VAArgInst>(&I))
    return {0, {Access{.Pointer = Next->getPointerOperand(), .Writes = true, .At = &I}}};
  // A `resume` passes on what some call has thrown, and that call says so itself.
  return {I.mayReadOrWriteMemory() ? Synchronises : 0U, {}};
}

// Returns whether the summary grew.
bool merge(Effects &Into, const Access &New, bool Widen) {
  auto *Known = find_if(Into.Accesses, [&](const Access &Old) {
    return Old.Pointer == New.Pointer && Old.Writes == New.Writes && Old.Guessed == New.Guessed &&
           Old.IsGlobal == New.IsGlobal && (Old.Type == New.Type || !Old.Type);
  });
  if (Known == Into.Accesses.end()) {
    if (Into.Accesses.size() >= MostAccesses && New.Type) {
      Access Untyped = New;
      Untyped.Type = nullptr;
      return merge(Into, Untyped, Widen);
    }
    if (Into.Accesses.size() >= 2 * MostAccesses && isa_and_nonnull<GlobalValue>(New.Pointer))
      return !(std::exchange(Into.Traits, Into.Traits | Opaque) & Opaque);
    Into.Accesses.push_back(New);
    return true;
  }
  std::optional<ByteRange> Both;
  if (Known->Bytes && New.Bytes)
    Both = ByteRange{std::min(Known->Bytes->Begin, New.Bytes->Begin),
                     std::max(Known->Bytes->End, New.Bytes->End)};
  if (Both == Known->Bytes)
    return false;
  Known->Bytes = Widen ? std::nullopt : Both;
  return true;
}

// Restates an access in the terms that callers know: parameters and globals.
SmallVector<Access, 2> seenFromOutside(const Access &Inside, const DataLayout &Layout) {
  Access Outside{.Type = Inside.Type,
                 .Writes = Inside.Writes,
                 .Guessed = Inside.Guessed,
                 .IsGlobal = Inside.IsGlobal};
  if (!Inside.Pointer)
    return {Outside};
  int64_t Offset = 0;
  const Value *Base = GetPointerBaseWithConstantOffset(Inside.Pointer, Offset, Layout);
  SmallVector<const Value *, 4> Objects;
  getUnderlyingObjects(Inside.Pointer, Objects, nullptr, /*MaxLookup=*/0);
  SmallVector<Access, 2> Seen;
  for (const Value *Object : Objects) {
    const auto *Parameter = dyn_cast<Argument>(Object);
    const auto *Variable = dyn_cast<GlobalVariable>(Object);
    if (isa<AllocaInst, ConstantPointerNull, UndefValue, Function>(Object) ||
        (Parameter && Parameter->hasByValAttr()) || (Variable && Variable->isConstant()))
      continue;
    Access &Added = Seen.emplace_back(Outside);
    if (!Parameter && !Variable)
      continue;
    Added.Pointer = const_cast<Value *>(Object);
    if (Object == Base && Inside.Bytes && isInt<48>(Offset))
      Added.Bytes = ByteRange{Inside.Bytes->Begin + Offset, Inside.Bytes->End + Offset};
  }
  return Seen;
}

// A `noescape` parameter may be stored for the length of the call, and so be reached through other
// pointers, though its caller believes that it is not.
bool addLentParameters(Function &F, Effects &Whole) {
  bool Grew = false;
  for (Argument &Parameter : F.args())
    if (Parameter.hasNoCaptureAttr() && mayBeCaptured(&Parameter))
      for (Access Indirect : SmallVector<Access, 2>(Whole.Accesses))
        if (!std::exchange(Indirect.Pointer, &Parameter))
          Grew |= merge(Whole, Indirect, /*Widen=*/true);
  return Grew;
}

bool touchesErrno(const Access &Touch) {
  const auto *Call =
      Touch.Pointer ? dyn_cast<CallBase>(getUnderlyingObject(Touch.Pointer)) : nullptr;
  return Call && isErrnoAddress(*Call);
}

bool isOnlyRead(const CallBase &Call, unsigned Index, const Effects &Body) {
  const Function &Callee = *Call.getCalledFunction();
  const Argument *Parameter = Index < Callee.arg_size() ? Callee.getArg(Index) : nullptr;
  // A write through a pointer that was loaded may be to something that the object owns.
  return Parameter && !mayBeCaptured(Parameter, /*ByReturning=*/true) &&
         none_of(Body.Accesses, [&](const Access &Touch) {
           return Touch.Writes && (!Touch.Pointer || Touch.Pointer == Parameter);
         });
}

} // namespace

Summaries::Summaries(Module &M, FunctionAnalysisManager &Analyses) : Analyses(Analyses) {
  CallGraph Calls(M);
  // The traversal starts from what is visible outside, which unused functions are not.
  for (Function &F : M)
    Calls.getExternalCallingNode()->addCalledFunction(nullptr, Calls[&F]);
  if (Function *Sort = M.getFunction("qsort"))
    for (User *U : Sort->users())
      if (auto *Call = dyn_cast<CallBase>(U); Call && comparisonOfSort(*Call))
        Calls[Call->getFunction()]->addCalledFunction(nullptr, Calls[comparisonOfSort(*Call)]);
  for (auto Component = scc_begin(&Calls); !Component.isAtEnd(); ++Component) {
    std::vector<Function *> Group;
    for (const CallGraphNode *Node : *Component)
      if (Node->getFunction() && !Node->getFunction()->isDeclaration())
        Group.push_back(Node->getFunction());
    if (Group.empty())
      continue;
    summariseGroup(Group, Component.hasCycle());
    Groups.push_back(std::move(Group));
  }
  std::reverse(Groups.begin(), Groups.end());
}

// Traits come first, since they tell whether it is worth looking for private memory.
void Summaries::summariseGroup(ArrayRef<Function *> Group, bool Recursive) {
  SmallVector<Function *, 2> Visible;
  copy_if(Group, std::back_inserter(Visible), [](Function *F) { return hasVisibleBody(*F); });
  std::deque<PrivateMemory> Private;
  for (Function *F : Visible) {
    ByFunction[F] = {.Recursive = Recursive, .Group = Visible};
    Private.emplace_back(*F, ArrayRef<PHINode *>(), *this);
  }
  const auto UntilSettled = [&](function_ref<bool(size_t, unsigned)> Grow) {
    bool Grew = true;
    for (unsigned Round = 0; std::exchange(Grew, false) && (Recursive || Round == 0); ++Round)
      for (size_t Index = 0; Index < Visible.size(); ++Index)
        Grew |= Grow(Index, Round);
  };
  UntilSettled([&](size_t Index, unsigned) { return addTraits(*Visible[Index]); });
  UntilSettled([&](size_t Index, unsigned Round) {
    return addAccesses(*Visible[Index], Private[Index], Round >= RoundsBeforeWidening);
  });
}

bool Summaries::addTraits(Function &F) {
  const Blocks Usual = usualBlocks(F);
  unsigned Traits = 0;
  unsigned Hopeful = 0;
  for (Instruction &I : instructions(F)) {
    const unsigned Own = traitsOf(I);
    Traits |= Own;
    if (Own != 0 && Usual.contains(I.getParent()))
      Hopeful |= isa<CallBase>(I) ? hopefulTraitsOf(I) : Own;
  }
  Summary &Whole = ByFunction[&F];
  const bool Grew = (Traits & ~Whole.Of.Traits) || (Hopeful & ~Whole.HopefulTraits);
  Whole.Of.Traits |= Traits;
  Whole.HopefulTraits |= Hopeful;
  return Grew;
}

bool Summaries::addAccesses(Function &F, PrivateMemory &Private, bool Widen) {
  bool Grew = false;
  Private.forgetCallees();
  for (Instruction &I : instructions(F)) {
    const Effects Found = effectsOf(I);
    Effects &Whole = ByFunction[&F].Of;
    Grew |= (Found.Traits & ~Whole.Traits) != 0;
    Whole.Traits |= Found.Traits;
    for (const Access &Inside : Found.Accesses)
      if (!Private.holds(Inside))
        for (const Access &Outside : seenFromOutside(Inside, F.getDataLayout()))
          Grew |= merge(Whole, Outside, Widen);
  }
  return addLentParameters(F, ByFunction[&F].Of) || Grew;
}

SmallVector<Function *, 2> Summaries::groupOf(const Function &F) const {
  return ByFunction.find(&F)->second.Group;
}

Function *Summaries::summarisedCallee(const Instruction &I) const {
  const auto *Call = dyn_cast<CallBase>(&I);
  Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  const auto Found = ByFunction.find(Callee);
  if (Found == ByFunction.end() || isRemote(*Callee) || Callee->isVarArg() || isEnding(*Call) ||
      (isPure(*Callee) && (Found->second.HopefulTraits & Obstacles)))
    return nullptr;
  return Callee;
}

bool Summaries::names(const Instruction &Call, const Value &Global) const {
  const Function *Callee = summarisedCallee(Call);
  return Callee && any_of(ByFunction.find(Callee)->second.Of.Accesses,
                          [&](const Access &Touch) { return Touch.Pointer == &Global; });
}

unsigned Summaries::hopefulTraitsOf(Instruction &I) const {
  if (const Function *Callee = summarisedCallee(I))
    return ByFunction.find(Callee)->second.HopefulTraits | (traitsOf(I) & (InOrder | Pinned));
  return traitsOf(I) & ~MayThrow;
}

bool Summaries::mayFail(const Function &F) const {
  const Summary &Known = ByFunction.find(&F)->second;
  return (Known.Of.Traits & Obstacles) != (Known.HopefulTraits & Obstacles);
}

bool Summaries::isWorthHoping(const Function &F) const {
  return mayFail(F) &&
         !(ByFunction.find(&F)->second.HopefulTraits & (Obstacles | Waits | TouchesGlobal));
}

bool Summaries::isRecursive(const Function &F) const {
  const auto Found = ByFunction.find(&F);
  return Found != ByFunction.end() && Found->second.Recursive;
}

Effects Summaries::effectsOf(Instruction &I) const {
  auto *Call = dyn_cast<CallBase>(&I);
  Effects Found = Call ? effectsOfCall(*Call) : effectsOfPlain(I);
  if (Call && Call->doesNotThrow())
    Found.Traits &= ~MayThrow;
  if (any_of(I.operands(), [](const Use &U) {
        return isa<Constant>(U) && U->getType()->isPointerTy() &&
               cast<Constant>(U)->isThreadDependent();
      }))
    Found.Traits |= Pinned;
  for (Access &Touch : Found.Accesses)
    Touch.IsGlobal |= isGlobal(Touch.Pointer);
  if (isGlobalAccess(I) || any_of(Found.Accesses, std::mem_fn(&Access::IsGlobal)))
    Found.Traits |= TouchesGlobal;
  if (any_of(Found.Accesses, touchesErrno)) {
    Found.Traits |= UsesErrno | WritesErrno;
    erase_if(Found.Accesses, touchesErrno);
  }
  if (isa<LoadInst>(I) && isInCharacterTable(*I.getOperand(0)))
    Found.Accesses.clear();
  return Found;
}

Effects Summaries::effectsOfCall(CallBase &Call) const {
  const Function *Callee = Call.getCalledFunction();
  const auto Found = ByFunction.find(Callee);
  const Summary *Body = Found == ByFunction.end() ? nullptr : &Found->second;
  Effects Result;
  if (isEnding(Call))
    return Result;
  const auto Comparison = ByFunction.find(comparisonOfSort(Call));
  if (Callee && (isRemote(*Callee) || (isPure(*Callee) && !summarisedCallee(Call)))) {
    Result = effectsOfVouchedCall(Call, Body);
  } else if (Comparison != ByFunction.end()) {
    Result = effectsOfSort(Call, Comparison->second);
  } else if (!Body) {
    Result =
        effectsOfLibraryCall(Call, Analyses.getResult<TargetLibraryAnalysis>(*Call.getCaller()));
  } else {
    Result = Body->Of;
    for (Access &Touch : Result.Accesses) {
      Touch.At = &Call;
      if (const auto *Parameter = dyn_cast_or_null<Argument>(Touch.Pointer))
        Touch.Pointer = Call.getArgOperand(Parameter->getArgNo());
    }
    // The body of a loop is inlined, and its loads then wait in a cheaper way.
    if (!isHelper(*Callee, Statement::Forall) && any_of(Result.Accesses, [](const Access &Touch) {
          return Touch.IsGlobal && !Touch.Writes;
        }))
      Result.Traits |= Waits;
    // It reads its other arguments through a list of its own, which hides where they point.
    if (Callee->isVarArg())
      Result.Traits |= Opaque;
    if (isHelper(*Callee, Statement::Ordered))
      Result.Traits = (Result.Traits & ~(InputOutput | Synchronises | HiddenState)) | InOrder;
  }
  for (const auto [Index, Operand] : enumerate(Call.args()))
    if (Call.isByValArgument(Index)) {
      Result.Accesses.push_back(typedAccess(Call, Operand, Call.getParamByValType(Index), false));
      Result.Accesses.back().Type = nullptr;
    }
  return Result;
}

// qsort may take a buffer from malloc.
Effects Summaries::effectsOfSort(CallBase &Call, const Summary &Comparison) const {
  Effects Result = Comparison.Of;
  Result.Traits |= UsesMalloc | WritesErrno;
  Value *Array = Call.getArgOperand(0);
  for (Access &Touch : Result.Accesses) {
    Touch.At = &Call;
    if (isa_and_nonnull<Argument>(Touch.Pointer))
      Touch = {.Pointer = Array, .Writes = Touch.Writes, .At = &Call};
  }
  Result.Accesses.push_back({.Pointer = Array, .Writes = true, .At = &Call});
  return Result;
}

Effects Summaries::effectsOfVouchedCall(CallBase &Call, const Summary *Body) const {
  Effects Result{WritesErrno | (isRemote(*Call.getCalledFunction()) ? Waits : 0U), {}};
  // A later call may start only if this one is sure to return.
  Result.Traits |= Body ? Body->Of.Traits & (MayThrow | Exits | Ends | EndsItsOwnWay) : MayThrow;
  for (const auto [Index, Operand] : enumerate(Call.args()))
    if (Operand->getType()->isPointerTy() && !Call.isByValArgument(Index) &&
        !Call.doesNotAccessMemory(Index))
      Result.Accesses.push_back({.Pointer = Operand,
                                 .Writes = !Call.onlyReadsMemory() &&
                                           !Call.onlyReadsMemory(Index) &&
                                           !(Body && isOnlyRead(Call, Index, Body->Of)),
                                 .At = &Call});
  return Result;
}

bool isThreadLocalAddress(const Instruction &I) {
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  return Call && Call->getIntrinsicID() == Intrinsic::threadlocal_address;
}

} // namespace earth
