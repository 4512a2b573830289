#include "stays/StayEmission.h"

#include "Compat.h"
#include "analysis/OverlapTests.h"
#include "copy/AddedCalls.h"
#include "copy/Clones.h"
#include "earth/abi.h"
#include "stays/StayCalls.h"

#include "llvm/IR/AttributeMask.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace earth {
namespace {

// Marks what makes, clears and finally ends a function's own stay.
constexpr StringLiteral OwnKey = "earth.stay.own";

template <typename Made> Made *markOwn(Made *I) {
  I->setMetadata(OwnKey, MDNode::get(I->getContext(), {}));
  return I;
}

Value *allocateStay(Function &F) {
  static_assert(sizeof(earth_stay) == 16);
  IRBuilder<> Builder(&*F.getEntryBlock().begin());
  Builder.SetCurrentDebugLocation({});
  StructType *Record = StructType::get(Builder.getPtrTy(), Builder.getInt64Ty());
  AllocaInst *Stay = markOwn(Builder.CreateAlloca(Record, nullptr, "stay"));
  Builder.SetInsertPoint(F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  markOwn(Builder.CreateStore(Constant::getNullValue(Record), Stay));
  return Stay;
}

struct Extent {
  Value *Begin;
  Value *End;
  bool Writes;
};

// Of the accesses of a loop or a site, as seen from just before it.
SmallVector<Extent, 4> expandExtents(const Checkpoint &Point, ScalarEvolution &Evolution) {
  Footprints Prints(Evolution, *Point.Before, nullptr, nullptr);
  IRBuilder<> Builder(Point.Before);
  ScevExpander Expander(Evolution, "touched");
  const auto Choose = [&](Value *IsSound, const SCEV *Address, uint64_t Otherwise) {
    Value *Wide = Expander.expandCodeFor(Address, nullptr, Point.Before);
    return Builder.CreateSelect(
        IsSound, Builder.CreateFreeze(Builder.CreateTrunc(Wide, Builder.getInt64Ty())),
        Builder.getInt64(Otherwise));
  };
  SmallVector<Extent, 4> Extents;
  for (const Access &Touch : Point.Accesses) {
    const std::optional<Footprint> Print = Prints.of(Touch);
    OverlapTests Sound(Prints);
    if (!Print || !Sound.assume(Print->Assumed)) {
      Extents.push_back({Builder.getInt64(0), Builder.getInt64(UINT64_MAX), Touch.Writes});
      continue;
    }
    Value *IsSound = Sound.expandOrTrue();
    const auto [Begin, End] = Prints.addressesOf(*Print);
    Extents.push_back({Choose(IsSound, Begin, 0), Choose(IsSound, End, UINT64_MAX), Touch.Writes});
  }
  return Extents;
}

void emitCheckpoint(const Checkpoint &Point, ArrayRef<Extent> Extents, Value *Stay) {
  Instruction *WhileOpen = whileOpen(Stay, Point.Before);
  IRBuilder<> Builder(WhileOpen);
  for (const auto &[Begin, End, Writes] : Extents)
    emitTouch(Builder, Stay, Begin, End, Writes);
  if (!Point.IsOfBlocks)
    for (const Access &Touch : Point.Accesses)
      emitTouch(IRBuilder<>(WhileOpen), Stay, Touch);
  if (Point.Does == Checkpoint::End)
    callRuntime(Builder, EntryPoint::StayEnd, Stay);
  if (Point.Does == Checkpoint::Return)
    markOwn(callRuntime(Builder, EntryPoint::StayEnd, Stay));
}

// An inner loop multiplies the count of the loops around it.
void emitRepeats(const RepeatedLoop &Repeated, Value *Stay, const DominatorTree &Dominators) {
  IRBuilder<> Builder(Repeated.Start);
  const auto Address = [&] {
    return Builder.CreateConstInBoundsGEP1_64(Builder.getInt8Ty(), Stay,
                                              offsetof(earth_stay, repeats));
  };
  Value *Around = Builder.CreateLoad(Builder.getInt64Ty(), Address());
  Value *AtLeastOnce = Builder.CreateBinaryIntrinsic(Intrinsic::umax, Around, Builder.getInt64(1));
  Builder.CreateStore(Builder.CreateMul(AtLeastOnce, Builder.CreateFreeze(Repeated.TripCount)),
                      Address());
  for (BasicBlock *Exit : Repeated.Exits) {
    Builder.SetInsertPoint(Exit->getFirstInsertionPt());
    Builder.CreateStore(
        Dominators.dominates(Repeated.Start->getParent(), Exit) ? Around : Builder.getInt64(0),
        Address());
  }
}

void overruleGuard(const GuardedCall &Site, Value *Stay) {
  IRBuilder<> Builder(Site.Guard);
  Value *IsOpen = emitIsOpen(Builder, Stay);
  Value *Asks = Site.Guard->getCondition();
  Site.Guard->setCondition(Site.HasKernel ? Builder.CreateOr(Asks, IsOpen)
                                          : Builder.CreateAnd(Asks, Builder.CreateNot(IsOpen)));
}

// What a joining function is given may still be read and written after it has returned.
AttributeList withoutClaimsOnMemory(AttributeList Claims, const Function &Of) {
  AttributeMask Broken;
  for (const Attribute::AttrKind Kind :
       {CaptureAttribute, Attribute::NoAlias, Attribute::ReadOnly, Attribute::WriteOnly,
        Attribute::ReadNone, Attribute::Memory})
    Broken.addAttribute(Kind);
  for (const Argument &Parameter : Of.args())
    Claims = Claims.removeParamAttributes(Of.getContext(), Parameter.getArgNo(), Broken);
  return Claims.removeFnAttributes(Of.getContext(), Broken);
}

void callJoining(CallBase &Call, Function &Clone, Value *Stay) {
  SmallVector<Value *, 8> Arguments(Call.args());
  Arguments.push_back(Stay);
  IRBuilder<> Builder(&Call);
  CallBase *Joined = nullptr;
  if (auto *Invoke = dyn_cast<InvokeInst>(&Call))
    Joined =
        Builder.CreateInvoke(&Clone, Invoke->getNormalDest(), Invoke->getUnwindDest(), Arguments);
  else
    Joined = Builder.CreateCall(&Clone, Arguments);
  Joined->setCallingConv(Clone.getCallingConv());
  Joined->setAttributes(withoutClaimsOnMemory(Call.getAttributes(), Clone));
  Call.replaceAllUsesWith(Joined);
  Call.eraseFromParent();
}

} // namespace

void emitStay(Function &F, const StayPlan &Plan, const JoiningClones &Clones,
              const Toolkit &Tools) {
  Value *Stay = allocateStay(F);
  // The analyses do not outlive the first new block.
  std::vector<SmallVector<Extent, 4>> Extents(Plan.Checkpoints.size());
  for (const auto [Point, Expanded] : zip(Plan.Checkpoints, Extents))
    if (Point.IsOfBlocks)
      Expanded = expandExtents(Point, Tools.get<ScalarEvolutionAnalysis>(F));
  for (const RepeatedLoop &Repeated : Plan.Repeated)
    emitRepeats(Repeated, Stay, Tools.get<DominatorTreeAnalysis>(F));

  for (const auto [Point, Expanded] : zip(Plan.Checkpoints, Extents))
    emitCheckpoint(Point, Expanded, Stay);
  for (const GuardedCall &Site : concat<const GuardedCall>(Plan.Kernels, Plan.Bypassed))
    overruleGuard(Site, Stay);
  for (const GuardedCall &Site : Plan.Kernels)
    Site.stay() = Stay;
  for (const GuardedCall &Site : Plan.Bypassed)
    if (Site.IsTiled) // It then knows that it has kernels to give way to.
      Site.stay() = Stay;
  for (const DeviceCopy &Copy : Plan.Copies) {
    IRBuilder<> Builder(Copy.Guard);
    Copy.Guard->setCondition(
        Builder.CreateAnd(emitIsOpen(Builder, Stay), Copy.Guard->getCondition()));
  }
  for (CallBase *Call : Plan.JoinedCalls)
    callJoining(*Call, *Clones.at(Call->getCalledFunction()), Stay);
  forgetInferredAttributes(F);
  locateCalls(F);
}

Function *cloneToJoinStay(Function &F) {
  Function *Clone = cloneFunction(F, PointerType::getUnqual(F.getContext()), ".earth.joining");
  Clone->setAttributes(withoutClaimsOnMemory(Clone->getAttributes(), *Clone));
  for (Instruction &I : make_early_inc_range(instructions(Clone))) {
    if (!I.hasMetadata(OwnKey))
      continue;
    if (isa<AllocaInst>(I))
      I.replaceAllUsesWith(Clone->getArg(F.arg_size()));
    I.eraseFromParent();
  }
  return Clone;
}

} // namespace earth
