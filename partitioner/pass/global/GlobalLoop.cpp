#include "global/GlobalLoop.h"

#include "Compat.h"
#include "analysis/Aliasing.h"
#include "earth/abi.h"
#include "global/GlobalMemory.h"
#include "interleave/Gathering.h"

#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace earth {
namespace {

static_assert(sizeof(earth_global_loop) == 56 && sizeof(earth_capture) == 32);

// Where an iteration begins in an array, if that moves evenly.
const SCEVAddRecExpr *stepsOf(const Access &Touch, const Loop &L, ScalarEvolution &Evolution) {
  const auto *Steps = isGlobal(Touch.Pointer)
                          ? dyn_cast<SCEVAddRecExpr>(Evolution.getSCEV(Touch.Pointer))
                          : nullptr;
  while (Steps && Steps->getLoop() != &L)
    Steps = dyn_cast<SCEVAddRecExpr>(Steps->getStart());
  return Steps && Steps->isAffine() ? Steps : nullptr;
}

} // namespace

Constant *GlobalLoopDescription::define(Function &Owner) const {
  IRBuilder<> Make(Owner.getContext());
  Constant *Null = Constant::getNullValue(Make.getPtrTy());
  Constant *Table =
      Captures.empty()
          ? Null
          : defineConstant(
                Owner,
                ConstantArray::get(ArrayType::get(Captures.front()->getType(), Captures.size()),
                                   Captures),
                "captures");
  return defineConstant(
      Owner,
      ConstantStruct::getAnon({Plan, InLanes ? InLanes : Null, Make.getInt64(Lanes),
                               Make.getInt64(Flags), Make.getInt64(FrameSize), Table,
                               Make.getInt64(Captures.size())}),
      "global");
}

GlobalLoop::GlobalLoop(Draft &Site, const LoopShape &Shape, const OrderedPart &Ordered,
                       Obstacle NotInChunks)
    : Site(Site), NotInChunks(NotInChunks), NotSpread(std::move(NotInChunks)) {
  auto &Evolution = Site.get<ScalarEvolutionAnalysis>();
  for (BasicBlock *Block : Shape.Iteration)
    for (Instruction &I : *Block) {
      if (Ordered.contains(&I))
        continue;
      LoadInst *Load = asGlobalLoad(I);
      Chases |= Load ? !streams(*Load, *Shape.L, Evolution)
                     : any_of(Site.tools().Summary.effectsOf(I).Accesses,
                              [](const Access &Touch) { return Touch.IsGlobal && !Touch.Writes; });
    }
  if (!NotSpread)
    NotSpread = findCaptures(Site, Shape, Ordered, Captured);
  if (!NotSpread)
    findAnchor(Shape, Ordered);
}

void GlobalLoop::findAnchor(const LoopShape &Shape, const OrderedPart &Ordered) {
  auto &Evolution = Site.get<ScalarEvolutionAnalysis>();
  ScevExpander Expander(Evolution, "anchor");
  const SCEVAddRecExpr *Best = nullptr;
  for (const Access &Touch : accessesIn(Shape.Iteration.getArrayRef(), Site.tools().Summary)) {
    const SCEVAddRecExpr *Steps =
        Ordered.contains(Touch.At) ? nullptr : stepsOf(Touch, *Shape.L, Evolution);
    if (!Steps || (Best && (IsAnchorWritten || !Touch.Writes)) ||
        !all_of(Steps->operands(),
                [&](const SCEV *Part) { return Expander.isSafeToExpandAt(Part, Shape.Start); }))
      continue;
    Best = Steps;
    IsAnchorWritten = Touch.Writes;
  }
  if (!Best)
    return;
  IRBuilder<> Builder(Shape.Start);
  const auto Expand = [&](const SCEV *Part) {
    return Builder.CreateFreeze(Builder.CreateBitOrPointerCast(
        Expander.expandCodeFor(Part, nullptr, Shape.Start), Builder.getInt64Ty()));
  };
  Anchor = Expand(Best->getStart());
  Stride = Expand(Best->getOperand(1));
}

SmallVector<Constant *, 4> GlobalLoop::describeCaptures(const EmittedLoop &Loop) const {
  IRBuilder<> Make(Site.function().getContext());
  Constant *Null = Constant::getNullValue(Make.getPtrTy());
  SmallVector<Constant *, 4> Rows;
  for (const auto &[Root, Bytes] : Captured) {
    auto *Variable = dyn_cast<GlobalVariable>(Root);
    Rows.push_back(ConstantStruct::getAnon(
        {Variable ? Variable : Null, Make.getInt64(Variable ? 0 : Loop.Inputs.lookup(Root).Offset),
         Make.getInt64(Bytes.Begin), Make.getInt64(Bytes.End - Bytes.Begin)}));
  }
  return Rows;
}

void GlobalLoop::launch(const EmittedLoop &Loop, Function *InLanes, uint64_t Lanes) {
  Function &F = Site.function();
  const Value *SiteRun = entryPoint(*F.getParent(), EntryPoint::SiteRun).getCallee();
  auto &Ordinary = cast<CallInst>(*find_if(instructions(F), [&](const Instruction &I) {
    return isa<CallInst>(I) && cast<CallInst>(I).getCalledOperand() == SiteRun;
  }));
  IRBuilder<> Builder(&Ordinary);
  const uint64_t Flags = (NotSpread ? 0 : EARTH_LOOP_SPREADS) | (Chases ? EARTH_LOOP_CHASES : 0) |
                         (IsAnchorWritten ? EARTH_LOOP_ANCHOR_IS_WRITTEN : 0);
  const GlobalLoopDescription Whole{Loop.Plan.plan(),      InLanes, Lanes, Flags, Loop.FrameSize,
                                    describeCaptures(Loop)};
  callRuntime(Builder, EntryPoint::GlobalLoopRun,
              {Whole.define(*Loop.Run), Ordinary.getArgOperand(2), Ordinary.getArgOperand(3),
               Anchor ? Anchor : Builder.getInt64(0), Stride ? Stride : Builder.getInt64(0)});
  Ordinary.eraseFromParent();
}

void GlobalLoop::finish(const EmittedLoop &Loop, Subject What, bool MayHaveLanes) {
  Reporter &Report = Site.tools().Report;
  What.IsAboutNodes = true;
  if (NotSpread) {
    Captured.clear();
    Report.missed(
        What, "not spread over the nodes",
        {NotSpread->Name, NotSpread->Text + "; it runs where it is, with split-phase accesses"});
  } else {
    Report.threaded(What, "Spread",
                    std::string("spread the loop over the nodes") + (!Anchor ? ""
                                                                     : IsAnchorWritten
                                                                         ? ", near what it writes"
                                                                         : ", near what it reads"));
  }
  Captured.remove_if([&](const auto &Each) {
    return !isa<GlobalVariable>(Each.first) && !Loop.Inputs.count(Each.first);
  });
  const GatheringLanes Lanes = Chases && MayHaveLanes && !NotInChunks
                                   ? gatherInLanes(Loop, What, Site.tools())
                                   : GatheringLanes();
  if (!NotSpread || Lanes.Run)
    launch(Loop, Lanes.Run, Lanes.Count);
}

} // namespace earth
