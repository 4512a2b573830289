#include "emit/SiteEntry.h"

#include "Compat.h"
#include "copy/AddedCalls.h"
#include "stays/StayCalls.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;

namespace earth {
namespace {

// In SCEVExpander's units, which are about an instruction.
constexpr unsigned DearestTripCount = 8;

constexpr StringLiteral GuardedKey = "earth-guarded";
constexpr StringRef WithKernel = "kernel";
constexpr StringRef GivingWay = "may-give-way";
constexpr StringRef Tiled = "tiled";

// A guarded draft has no parent scope or budget, so those parameters carry the caller's stay and
// the visit's weight.
Value *stay(Function &Draft) { return parentScope(Draft); }
Value *weight(Function &Draft) { return budget(Draft); }

void offerKernel(Function &Draft, const SiteKernel &Kernel) {
  for (const Access &Touch : Kernel.HostAccesses)
    emitTouch(IRBuilder<>(Touch.At), stay(Draft), Touch);
  const Value *SiteRun = entryPoint(*Draft.getParent(), EntryPoint::SiteRun).getCallee();
  for (Instruction &I : make_early_inc_range(instructions(Draft))) {
    auto *Launch = dyn_cast<CallInst>(&I);
    if (!Launch || Launch->getCalledOperand() != SiteRun)
      continue;
    SmallVector<Value *, 5> Arguments{Kernel.Launchable, stay(Draft)};
    append_range(Arguments, drop_begin(Launch->args()));
    IRBuilder<> Builder(Launch);
    callRuntime(Builder, EntryPoint::KernelRun, Arguments);
    Launch->eraseFromParent();
  }
}

SmallVector<ReturnInst *, 4> refusals(Function &F) {
  SmallVector<ReturnInst *, 4> Found;
  for (BasicBlock &Block : F)
    if (auto *Return = dyn_cast<ReturnInst>(Block.getTerminator());
        Return && Return->getReturnValue() == refusal(F))
      Found.push_back(Return);
  return Found;
}

void askRuntimeFirst(Draft &Site, const SitePlan &Plan, Constant *Kernel) {
  Function &F = Site.function();
  for (ReturnInst *Return : refusals(F)) {
    IRBuilder<> Builder(Return);
    callRuntime(Builder, EntryPoint::SiteRefuse, {Plan.plan(), Plan.credit(Builder), weight(F)});
  }
  BasicBlock &Entry = F.getEntryBlock();
  for (Instruction &I : make_early_inc_range(drop_begin(Entry)))
    if (auto *Local = dyn_cast<AllocaInst>(&I); Local && Local->isStaticAlloca())
      moveBefore(*Local, Entry.front());
  Instruction *First = &*Entry.getFirstNonPHIOrDbgOrAlloca();
  IRBuilder<> Builder(First);
  Value *Credit = Plan.credit(Builder);
  Value *Opened = nullptr;
  if (Kernel)
    Opened = callRuntime(Builder, EntryPoint::KernelOpen, {Kernel, stay(F), Credit, weight(F)});
  else if (Plan.isTiled())
    Opened = callRuntime(Builder, EntryPoint::TilesOpen, {Plan.plan(), stay(F), Credit});
  else
    Opened = callRuntime(Builder, EntryPoint::SiteOpen, {Plan.plan(), Credit, weight(F)});
  Site.refuseUnless(Builder.CreateIsNotNull(Opened), First);
  if (!Kernel)
    return;
  for (ReturnInst *Return : refusals(F)) {
    Builder.SetInsertPoint(Return);
    callRuntime(Builder, EntryPoint::StayEnd, stay(F));
  }
}

} // namespace

CallInst *emitLaunch(IRBuilder<> &Builder, const SitePlan &Plan, Launch How, Value *Count,
                     Value *Frame) {
  if (How == Launch::Guarded)
    return callRuntime(Builder, EntryPoint::SiteRun,
                       {Plan.plan(), Plan.credit(Builder), Count, Frame});
  return callRuntime(Builder, EntryPoint::Split,
                     {Plan.plan(), Count, Frame, budget(*Builder.GetInsertBlock()->getParent())});
}

Value *expandTripCount(Loop &L, Instruction &At, const Toolkit &Tools) {
  Function &F = *At.getFunction();
  auto &Evolution = Tools.get<ScalarEvolutionAnalysis>(F);
  const SCEV *Backedges = Evolution.getBackedgeTakenCount(&L);
  if (isa<SCEVCouldNotCompute>(Backedges) || Evolution.getTypeSizeInBits(Backedges->getType()) > 64)
    return nullptr;
  const SCEV *Count =
      Evolution.getTripCountFromExitCount(Backedges, Type::getInt64Ty(F.getContext()), &L);
  ScevExpander Expander(Evolution, "weight");
  Loop *Around = L.getParentLoop() ? L.getParentLoop() : &L;
  if (!Expander.isSafeToExpandAt(Count, &At) ||
      Expander.isHighCostExpansion(Count, Around, DearestTripCount, &Tools.get<TargetIRAnalysis>(F),
                                   &At))
    return nullptr;
  return Expander.expandCodeFor(Count, nullptr, &At);
}

void enterSite(Draft &Site, const SitePlan &Plan, Launch How, Value *Weight,
               const SiteKernel &Kernel) {
  const Piece &Code = Site.piece();
  Function &F = Code.function();
  BasicBlock *Sequential = Code.Before->splitBasicBlock(Code.Before->getTerminator(), "sequential");
  Code.Before->getTerminator()->eraseFromParent();
  IRBuilder<> Builder(Code.Before);
  Builder.SetCurrentDebugLocation(Sequential->getTerminator()->getDebugLoc());

  if (How != Launch::Guarded) {
    Function &Copy = Site.keep();
    if (inlineCall(*callCopy(Code, Builder, Copy, {parentScope(F), budget(F)}, Sequential))) {
      Site.tools().Analyses.clear(Copy, Copy.getName());
      Copy.eraseFromParent();
    }
  } else {
    if (Kernel.Launchable)
      offerKernel(Site.function(), Kernel);
    askRuntimeFirst(Site, Plan, Kernel.Launchable);
    Weight = Weight ? Weight : Builder.getInt64(1);
    if (Value *Ask = Plan.emitGuard(Builder, Weight)) {
      BasicBlock *Threaded = BasicBlock::Create(F.getContext(), "threaded", &F);
      Builder.CreateCondBr(Ask, Threaded, Sequential,
                           MDBuilder(F.getContext()).createUnlikelyBranchWeights());
      Builder.SetInsertPoint(Threaded);
      Site.function().addFnAttr(GuardedKey, Kernel.Launchable   ? WithKernel
                                            : Plan.isTiled()    ? Tiled
                                            : Kernel.MayGiveWay ? GivingWay
                                                                : StringRef());
    }
    Site.changed();
    Function &Copy = Site.keep();
    Copy.addFnAttr(Attribute::NoInline);
    if (Site.get<LoopAnalysis>().empty()) // It only tests, and fills a frame.
      Copy.addFnAttr(Attribute::OptimizeForSize);
    // Otherwise a small function saves registers on every visit, for a call that it rarely makes.
    // An unwinder would not restore the extra ones.
    if (!Code.MayThrow && Triple(F.getParent()->getTargetTriple()).getArch() == Triple::x86_64)
      Copy.setCallingConv(CallingConv::PreserveMost);
    callCopy(Code, Builder, Copy, {Constant::getNullValue(Builder.getPtrTy()), Weight}, Sequential);
    Site.changed();
  }
  forgetInferredAttributes(F);
  locateCalls(F);
  Site.tools().changed(F);
}

std::optional<GuardedCall> asGuardedCall(Instruction &I) {
  auto *Call = dyn_cast<CallBase>(&I);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  BasicBlock *Before = I.getParent()->getSinglePredecessor();
  if (!Callee || !Callee->hasFnAttribute(GuardedKey) || !Before)
    return std::nullopt;
  auto *Guard = dyn_cast<BranchInst>(Before->getTerminator());
  if (!Guard || !Guard->isConditional() || Guard->getSuccessor(0) != I.getParent())
    return std::nullopt;
  const StringRef Kind = Callee->getFnAttribute(GuardedKey).getValueAsString();
  return GuardedCall{Call, Guard, Kind == WithKernel, Kind == GivingWay || Kind == Tiled,
                     Kind == Tiled};
}

} // namespace earth
