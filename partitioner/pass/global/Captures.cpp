// Another node has the same code and constants at other addresses, and has run none of the program.
// So no address of those may be kept, and no code may run there that cannot be seen.
#include "global/Captures.h"

#include "Compat.h"
#include "analysis/Aliasing.h"
#include "analysis/HeapCalls.h"
#include "analysis/LibraryCalls.h"
#include "analysis/Speculation.h"
#include "annotations/Annotations.h"
#include "global/GlobalMemory.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace earth {
namespace {

// They are sent to every node on every visit.
constexpr int64_t MostCapturedBytes = 1 << 20;
constexpr unsigned PortableTraits =
    TouchesGlobal | Waits | WritesErrno | UsesMalloc | UsesNew | CommutingAtomic;

Reason notGlobal(const Twine &Verb) {
  return {"NotGlobal", ("it " + Verb + " memory that is not global").str()};
}

bool isOnlyReadThrough(const Use &First, function_ref<bool(const Instruction &)> Counts) {
  SmallSetVector<const Use *, 8> Uses;
  Uses.insert(&First);
  for (size_t Index = 0; Index < Uses.size(); ++Index) {
    const auto *By = cast<Instruction>(Uses[Index]->getUser());
    const auto *Call = dyn_cast<CallBase>(By);
    if (!Counts(*By) || isa<LoadInst>(By))
      continue;
    if (isa<GetElementPtrInst, PHINode, SelectInst>(By))
      for (const Use &Next : By->uses())
        Uses.insert(&Next);
    else if (!Call || !Call->isArgOperand(Uses[Index]) ||
             !Call->doesNotCapture(Call->getArgOperandNo(Uses[Index])))
      return false;
  }
  return true;
}

bool holdsAddress(const Constant &Of) {
  return isa<GlobalValue>(Of) || any_of(Of.operand_values(), [](const Value *Part) {
           return !isa<Constant>(Part) || holdsAddress(*cast<Constant>(Part));
         });
}

// Whether nothing but the code that is meant ever sees the address of this allocation.
bool keepsToItself(const CallBase &Allocation, function_ref<bool(const Instruction &)> IsMeant) {
  SmallSetVector<const Instruction *, 8> Pointers;
  Pointers.insert(&Allocation);
  for (size_t Index = 0; Index < Pointers.size(); ++Index)
    for (const User *By : Pointers[Index]->users()) {
      if (!IsMeant(*cast<Instruction>(By)))
        return false;
      if (isa<GetElementPtrInst, PHINode, SelectInst>(By))
        Pointers.insert(cast<Instruction>(By));
    }
  return !mayBeCaptured(&Allocation, /*ByReturning=*/true);
}

bool isAnyCode(const Instruction &) { return true; }

bool hasPointers(const Type *Of) {
  return Of->isPointerTy() || any_of(Of->subtypes(), hasPointers);
}

bool mayDifferByNode(const GlobalVariable &Constant) {
  return Constant.hasDefinitiveInitializer() ? holdsAddress(*Constant.getInitializer())
                                             : hasPointers(Constant.getValueType());
}

bool isPortableCall(const CallBase &Call) {
  return isa<IntrinsicInst>(Call) || isMathCall(Call) || allocates(Call) || frees(Call) ||
         isJoinMark(Call) || isGlobalCall(Call);
}

class Finder {
public:
  Finder(Draft &Site, const LoopShape &Shape, const OrderedPart &Ordered, Captures &Found)
      : Site(Site), Shape(Shape), Ordered(Ordered), Found(Found), Alias(Site),
        Sizes(Site.function().getDataLayout()) {}

  Obstacle run() {
    for (BasicBlock *Block : Shape.Iteration)
      for (Instruction &I : *Block)
        if (Obstacle Why = isWork(I) ? checkWork(I) : std::nullopt)
          return Why;
    for (size_t Index = 0; Index < Callees.size(); ++Index)
      for (Instruction &I : instructions(Callees[Index]))
        if (Obstacle Why = checkCode(I))
          return Why;
    int64_t Total = 0;
    for (const ByteRange &Bytes : make_second_range(Found))
      Total += std::min(Bytes.End - Bytes.Begin, MostCapturedBytes + 1);
    if (Total > MostCapturedBytes)
      return Reason{"NotGlobal", "it reads variables of over 1 MiB that are not global memory"};
    return std::nullopt;
  }

private:
  bool isWork(const Instruction &I) const { return Shape.contains(I) && !Ordered.contains(&I); }

  Obstacle checkWork(Instruction &I) {
    const Effects Does = Site.tools().Summary.effectsOf(I);
    if (Obstacle Why = checkCode(I))
      return Why;
    if (Does.Traits & ~PortableTraits)
      return Reason{"MayFail", "an iteration may fail, or depends on the state of its process"};
    for (const Access &Touch : Does.Accesses)
      if (Obstacle Why = Touch.IsGlobal ? std::nullopt : checkPlain(Touch))
        return Why;
    return std::nullopt;
  }

  Obstacle checkCall(CallBase &Call) {
    const auto IsMeant = [&](const Instruction &I) {
      return I.getFunction() != &Site.function() || isWork(I);
    };
    if (allocates(Call) && !keepsToItself(Call, IsMeant))
      return Reason{"KeepsAddress", "it keeps the address of plain memory that it allocates"};
    Function *Callee = Call.getCalledFunction();
    if (Callee && Site.tools().Summary.summarisedCallee(Call))
      Callees.insert(Callee);
    else if (!isPortableCall(Call))
      return Reason{"OpaqueCall",
                    "it calls " +
                        (Callee ? demangle(originName(*Callee)) : "a function through a pointer") +
                        ", which may need this node's memory"};
    return std::nullopt;
  }

  Obstacle checkCode(Instruction &I) {
    auto *Call = dyn_cast<CallBase>(&I);
    if (Obstacle Why = Call ? checkCall(*Call) : std::nullopt)
      return Why;
    if ((I.isAtomic() && !isGlobalAccess(I)) || isThreadLocalAddress(I))
      return notGlobal("updates");
    for (const Use &Operand : I.operands()) {
      if (!isa<Constant>(Operand) || (Call && Call->isCallee(&Operand)) ||
          !holdsAddress(*cast<Constant>(Operand)))
        continue;
      auto *Variable = Operand->getType()->isPointerTy()
                           ? dyn_cast<GlobalVariable>(getUnderlyingObject(Operand))
                           : nullptr;
      if (Variable && !Variable->isConstant() && isa<StoreInst>(I) && Operand.getOperandNo() == 1)
        return notGlobal("writes");
      if (!Variable || !isOnlyReadThrough(Operand, isAnyCode) ||
          (Variable->isConstant() && mayDifferByNode(*Variable)))
        return Reason{
            "KeepsAddress",
            "it uses the address of a function or a variable, which differs from node to node"};
      if (Variable->isConstant())
        continue;
      const uint64_t Size = Variable->getValueType()->isSized()
                                ? Sizes.getTypeAllocSize(Variable->getValueType()).getFixedValue()
                                : 0;
      if (Size == 0)
        return notGlobal("reads");
      Found[Variable] = {0, static_cast<int64_t>(Size)};
    }
    return std::nullopt;
  }

  // The one value from outside the loop that the pointer is made of, or null.
  Value *rootOf(Value *Pointer) const {
    SmallSetVector<Value *, 8> Values;
    Values.insert(Pointer);
    SmallVector<Value *, 2> Roots;
    for (size_t Index = 0; Index < Values.size(); ++Index) {
      auto *I = dyn_cast<Instruction>(Values[Index]);
      if (!I || !Shape.contains(*I))
        Roots.push_back(Values[Index]);
      else if (!isa<GetElementPtrInst, PHINode, SelectInst>(I))
        return nullptr;
      else
        for (Value *Operand : I->operand_values())
          if (Operand->getType()->isPointerTy())
            Values.insert(Operand);
    }
    return Roots.size() == 1 ? Roots.front() : nullptr;
  }

  // Those that may be copied before the loop, whether or not it comes to read them.
  std::optional<ByteRange> bytesAround(Value &Root, const Access &Touch) const {
    int64_t Offset = 0;
    const Value *Given = Site.original(GetPointerBaseWithConstantOffset(&Root, Offset, Sizes));
    if (const auto *Local = dyn_cast_or_null<AllocaInst>(Given);
        Local && Local->getAllocationSize(Sizes))
      return ByteRange{-Offset, static_cast<int64_t>(*Local->getAllocationSize(Sizes)) - Offset};
    int64_t Own = 0;
    if (!isa<LoadInst>(Touch.At) || !Touch.Bytes ||
        GetPointerBaseWithConstantOffset(Touch.Pointer, Own, Sizes) !=
            GetPointerBaseWithConstantOffset(&Root, Offset, Sizes) ||
        !canAccessEarly(Site, *Touch.At, *Shape.Start))
      return std::nullopt;
    return ByteRange{Own - Offset, Own - Offset + Touch.Bytes->End};
  }

  Obstacle checkPlain(const Access &Touch) {
    if (Alias.isLocal(Touch))
      return std::nullopt;
    if (Touch.Writes)
      return notGlobal("writes");
    Value *Root = Touch.Pointer ? rootOf(Touch.Pointer) : nullptr;
    if (isa_and_nonnull<Constant>(Root)) // `checkCode` sees to those.
      return std::nullopt;
    const std::optional<ByteRange> Bytes = Root ? bytesAround(*Root, Touch) : std::nullopt;
    const auto IsWork = [&](const Instruction &I) { return isWork(I); };
    if (!Bytes || !all_of(Root->uses(), [&](const Use &U) { return isOnlyReadThrough(U, IsWork); }))
      return notGlobal("reads");
    ByteRange &Whole = Found.insert({Root, *Bytes}).first->second;
    Whole = {std::min(Whole.Begin, Bytes->Begin), std::max(Whole.End, Bytes->End)};
    return std::nullopt;
  }

  Draft &Site;
  const LoopShape &Shape;
  const OrderedPart &Ordered;
  Captures &Found;
  Aliasing Alias;
  const DataLayout &Sizes;
  SmallSetVector<Function *, 8> Callees;
};

} // namespace

bool needsNoCaptures(Function &F, const Summaries &Summary) {
  const Effects &Does = Summary.effectsOfBody(F);
  if ((Does.Traits & ~(PortableTraits & ~CommutingAtomic)) ||
      !all_of(Does.Accesses, std::mem_fn(&Access::IsGlobal)) ||
      any_of(F.args(), [](const Argument &Each) {
        return Each.getType()->isPointerTy() && !isGlobal(&Each);
      }))
    return false;
  SmallSetVector<Function *, 8> Reached;
  Reached.insert(&F);
  for (size_t Index = 0; Index < Reached.size(); ++Index)
    for (Instruction &I : instructions(Reached[Index])) {
      const auto *Call = dyn_cast<CallBase>(&I);
      if (Function *Callee = Summary.summarisedCallee(I))
        Reached.insert(Callee);
      else if (Call &&
               (!isPortableCall(*Call) || (allocates(*Call) && !keepsToItself(*Call, isAnyCode))))
        return false;
      if (any_of(Call ? Call->args() : std::as_const(I).operands(), [](const Value *V) {
            return isa<Constant>(V) && holdsAddress(*cast<Constant>(V));
          }))
        return false;
    }
  return true;
}

Obstacle findCaptures(Draft &Site, const LoopShape &Shape, const OrderedPart &Ordered,
                      Captures &Found) {
  return Finder(Site, Shape, Ordered, Found).run();
}

} // namespace earth
