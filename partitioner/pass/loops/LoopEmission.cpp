#include "loops/LoopEmission.h"

#include "copy/AddedCalls.h"
#include "copy/CodeCopy.h"
#include "emit/Frame.h"
#include "emit/PolledScope.h"
#include "emit/SiteEntry.h"
#include "loops/Log.h"
#include "loops/Turns.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace earth {
namespace {

enum RunParameter { RunFrame, RunStates, RunBegin, RunEnd, RunPartial };
enum ReplayParameter { ReplayFrame, ReplayLog, ReplayCount };
enum IssueParameter { IssueFrame, IssueStates, IssueRoom };

class LoopEmitter {
public:
  LoopEmitter(Draft &Site, const LoopParts &Of)
      : Site(Site), F(Site.function()), Shape(Of.Shape), Issuing(Of.Issuing), Counted(Of.Counted),
        Ordered(Of.Ordered), Scratches(Of.Scratches), EndsByCount(Shape.endsByCountAlone()),
        Preheader(Shape.Start->getParent()), Make(F.getContext()), Fields(F.getDataLayout()),
        Partial(F.getDataLayout()), State(F.getDataLayout()) {
    if (!Ordered.empty()) // An earth_log.
      Partial.add(ArrayType::get(Make.getPtrTy(), 2));
    for (const PHINode *Phi : replays() ? Ordered.Phis : ArrayRef<PHINode *>())
      Kept.push_back(Fields.add(Phi->getType()));
    for (const LoopReduction &Sum : Shape.Reductions) {
      Sum.allowRegrouping();
      Totals.push_back(Fields.add(Sum.Phi->getType()));
      Parts.push_back(Partial.add(Sum.Phi->getType()));
    }
    for (const PHINode *Phi : Counted.Count ? ArrayRef<PHINode *>() : Shape.Carried) {
      Upcoming.push_back(Fields.add(Phi->getType()));
      States.push_back(State.add(Phi->getType()));
    }
    if (Shape.Exits.size() > 1)
      ExitTaken = Fields.add(Make.getInt32Ty());
    for (BasicBlock *Exit : Shape.Exits)
      for (PHINode &Phi : Exit->phis())
        if (!reductionOf(Phi))
          Results[&Phi] = Fields.add(Phi.getType());
  }

  EmittedLoop run(const SitePlan::Head &Head, uint64_t FewestIterations) {
    LoopDescription Loop;
    Loop.Run = emitRun();
    Loop.Issue = Counted.Count ? nullptr : emitIssue();
    Loop.IsOrdered = !Ordered.empty();
    Loop.Replay = replays() ? emitReplay() : nullptr;
    Loop.Reset = Shape.Reductions.empty() ? nullptr : emitReset();
    Loop.Fold = Shape.Reductions.empty() ? nullptr : emitFold();
    Loop.PartialSize = Partial.size();
    Loop.StateSize = Counted.Count ? 0 : stateSize();
    Loop.FewestIterations = FewestIterations;
    const SitePlan Plan(Head, Loop);
    EmittedLoop Emitted{
        Plan,         Loop.Run, Counted.Count != nullptr, {{}, Partial.size()}, Fields.values(),
        Fields.size()};
    for (const auto [Sum, Part] : zip(Shape.Reductions, Parts))
      Emitted.Partial.Parts.emplace_back(Sum, Part);
    replaceLoop(Plan, Loop, Head.Threads);
    return Emitted;
  }

private:
  bool replays() const { return !Ordered.empty() && Ordered.How == OrderedPart::Replayed; }
  bool isReplayed(const Value *V) const { return replays() && Ordered.contains(V); }

  std::optional<size_t> reductionOf(const PHINode &ExitPhi) const {
    for (const auto [Index, Sum] : enumerate(Shape.Reductions))
      if (Sum.holds(ExitPhi.getIncomingValue(0)))
        return Index;
    return std::nullopt;
  }

  uint64_t stateSize() const { return std::max<uint64_t>(1, State.size()); }

  Value *stateAt(IRBuilder<> &Builder, Value *All, Value *Number) const {
    return Builder.CreateInBoundsGEP(ArrayType::get(Builder.getInt8Ty(), stateSize()), All, Number);
  }

  // Locals are private to an iteration, so each thread has its own. The rest comes in the frame.
  CodeCopy::InputSource inputsOf(CodeCopy &Copy) {
    return [this, &Copy](Value *Input, IRBuilder<> &Entry) -> Value * {
      if (Input == Counted.Number)
        return Copy.argument(RunBegin);
      auto *I = dyn_cast<Instruction>(Input);
      if (!I || isSharedLocal(I) ||
          !(isa<AllocaInst>(getUnderlyingObject(I, /*MaxLookup=*/0)) ||
            is_contained(Counted.Seek, I)))
        return Fields.fieldOf(Input).load(Entry, Copy.argument(0));
      return Copy.recompute(*I);
    };
  }

  // Starts the copy's loop from its entry block, and counts its iterations from `First`.
  std::pair<PHINode *, BasicBlock *> countIterations(CodeCopy &Copy, Value *First, Value *End,
                                                     BasicBlock *Next) {
    BasicBlock *Header = Copy.block(Shape.Header);
    BasicBlock *Entry = Copy.entry().GetInsertBlock();
    Header->replacePhiUsesWith(Preheader, Entry);
    Header->replacePhiUsesWith(Copy.block(Shape.Latch), Next);
    PHINode *Number = PHINode::Create(Make.getInt64Ty(), 2, "number", Header->begin());
    IRBuilder<> Builder(Next);
    Value *Following = Builder.CreateNUWAdd(Number, Builder.getInt64(1));
    BasicBlock *Done = Copy.newBlock("done");
    Builder.CreateCondBr(Builder.CreateICmpNE(Following, End), Header, Done)
        ->copyMetadata(*Copy.block(Shape.Latch)->getTerminator(), {LLVMContext::MD_loop});
    Copy.block(Shape.Latch)->getTerminator()->setMetadata(LLVMContext::MD_loop, nullptr);
    Number->addIncoming(First, Entry);
    Number->addIncoming(Following, Next);
    return {Number, Done};
  }

  static void setFirstValue(CodeCopy &Copy, PHINode *Phi, Value *First) {
    cast<PHINode>(Copy[Phi])->setIncomingValueForBlock(Copy.entry().GetInsertBlock(), First);
  }

  Value *nextValue(const PHINode *Phi) const { return Phi->getIncomingValueForBlock(Shape.Latch); }

  // The last iteration leaves behind what the code after the loop needs.
  void recordExit(CodeCopy &Copy, IRBuilder<> &Builder, size_t Index) {
    if (Shape.Exits.size() > 1)
      ExitTaken.store(Builder, Copy.argument(RunFrame), Builder.getInt32(Index));
    for (PHINode &Phi : Shape.Exits[Index]->phis()) {
      Value *Leaving = Copy[Phi.getIncomingValue(0)];
      if (const std::optional<size_t> Sum = reductionOf(Phi))
        Parts[*Sum].store(Builder, Copy.argument(RunPartial), Leaving);
      else if (!isReplayed(Phi.getIncomingValue(0)))
        Results[&Phi].store(Builder, Copy.argument(RunFrame), Leaving);
    }
  }

  Function *emitRun() {
    Type *Pointer = Make.getPtrTy();
    Type *Word = Make.getInt64Ty();
    CodeCopy Copy(F,
                  FunctionType::get(Make.getVoidTy(),
                                    {Pointer, Pointer, Word, Word, Pointer, Pointer, Word}, false),
                  "iterations");
    Copy.copy(Shape.Iteration.getArrayRef(), inputsOf(Copy));
    const auto [Number, Done] =
        countIterations(Copy, Copy.argument(RunBegin), Copy.argument(RunEnd),
                        Copy.divertEdge(Shape.Latch, Shape.Header));
    IRBuilder<> Builder(Done);
    for (const auto [Sum, Part] : zip(Shape.Reductions, Parts)) {
      setFirstValue(Copy, Sum.Phi, Part.load(Copy.entry(), Copy.argument(RunPartial)));
      Part.store(Builder, Copy.argument(RunPartial), Copy[nextValue(Sum.Phi)]);
      for (StoreInst *Salvage : Sum.Salvages) {
        auto *Copied = cast<StoreInst>(Copy[Salvage]);
        IRBuilder<> Unwinding(Copied);
        Part.store(Unwinding, Copy.argument(RunPartial), Copied->getValueOperand());
        Copied->eraseFromParent();
      }
    }
    for (const auto [Phi, First] : zip(Shape.Carried, Counted.Carried))
      setFirstValue(Copy, Phi, Copy[First]);
    emitRunExits(Copy, Builder);
    loadStates(Copy, Number);
    if (replays())
      writeLog(Copy, Ordered, Copy.argument(RunPartial));
    else if (!Ordered.empty())
      lowerTurns(Copy.function(), Copy.argument(RunPartial), isLastInChunk(Copy, *Number));
    for (const ScratchCopy &Array : Scratches)
      useScratch(Copy, Array);
    return finishCallback(Copy, F.doesNotThrow());
  }

  static Value *isLastInChunk(CodeCopy &Copy, PHINode &Number) {
    IRBuilder<> Builder(&*Number.getParent()->getFirstInsertionPt());
    return Builder.CreateICmpEQ(Builder.CreateAdd(&Number, Builder.getInt64(1)),
                                Copy.argument(RunEnd));
  }

  void useScratch(CodeCopy &Copy, const ScratchCopy &Array) {
    Value *StandIn = Copy[Array.StandIn];
    Value *First = Copy[Array.First];
    Value *Size = Copy[Array.Size];
    Value *IsLast = Copy.entry().CreateICmpEQ(Copy.argument(RunEnd), Copy[Counted.Count]);
    StandIn->replaceAllUsesWith(takeScratch(Copy.entry(), First, Size, IsLast));
  }

  void emitRunExits(CodeCopy &Copy, IRBuilder<> &AtEnd) {
    // With its own test gone the loop has one exit, which the vectoriser needs.
    if (EndsByCount) {
      auto *Test = cast<BranchInst>(Shape.Latch->getTerminator());
      auto *Copied = cast<BranchInst>(Copy[Test]);
      ReplaceInstWithInst(Copied, BranchInst::Create(Copied->getSuccessor(
                                      Test->getSuccessor(0) == Shape.Header ? 0 : 1)));
      Value *IsLast = AtEnd.CreateICmpEQ(Copy.argument(RunEnd), Copy[Counted.Count]);
      IRBuilder<> Last(SplitBlockAndInsertIfThen(IsLast, AtEnd.CreateRetVoid(), false));
      recordExit(Copy, Last, 0);
      return;
    }
    AtEnd.CreateRetVoid();
    for (const auto [Index, Exit] : enumerate(Shape.Exits)) {
      IRBuilder<> Builder(Copy.divertEdge(Shape.Exiting[Index], Exit));
      recordExit(Copy, Builder, Index);
      Builder.CreateRetVoid();
    }
  }

  // An issued iteration gets only the carried values, and works the rest of the recurrence out
  // again.
  void loadStates(CodeCopy &Copy, Value *Number) {
    IRBuilder<> Builder(&*Copy.block(Shape.Header)->getFirstInsertionPt());
    for (const auto [Phi, Place] : zip(Shape.Carried, States)) {
      auto *Copied = cast<PHINode>(Copy[Phi]);
      Copied->replaceAllUsesWith(
          Place.load(Builder, stateAt(Builder, Copy.argument(RunStates), Number)));
      Copied->eraseFromParent();
    }
  }

  Function *emitIssue() {
    Type *Word = Make.getInt64Ty();
    CodeCopy Copy(F, FunctionType::get(Word, {Make.getPtrTy(), Make.getPtrTy(), Word}, false),
                  "issue");
    Copy.copy(Shape.Iteration.getArrayRef(), inputsOf(Copy));
    // An iteration that will throw has no next one, so the recurrence may as well end there.
    keepOnly(Copy, Shape, Issuing, Shape.Exits.front());
    const auto [Number, Full] = countIterations(Copy, Make.getInt64(0), Copy.argument(IssueRoom),
                                                Copy.divertEdge(Shape.Latch, Shape.Header));
    IRBuilder<> AtTop(&*Copy.block(Shape.Header)->getFirstInsertionPt());
    IRBuilder<> WhenFull(Full);
    for (const auto [Phi, Place, Next] : zip(Shape.Carried, States, Upcoming)) {
      setFirstValue(Copy, Phi, Next.load(Copy.entry(), Copy.argument(IssueFrame)));
      Place.store(AtTop, stateAt(AtTop, Copy.argument(IssueStates), Number), Copy[Phi]);
      Next.store(WhenFull, Copy.argument(IssueFrame), Copy[nextValue(Phi)]);
    }
    WhenFull.CreateRet(WhenFull.CreateOr(WhenFull.CreateShl(Copy.argument(IssueRoom), 1), 1));

    IRBuilder<> Ended(Copy.newBlock("ended"));
    Ended.CreateRet(Ended.CreateShl(Ended.CreateAdd(Number, Ended.getInt64(1)), 1));
    for (BasicBlock *Block : Shape.Iteration)
      for (BasicBlock *Exit : Shape.Exits)
        Copy.block(Block)->getTerminator()->replaceSuccessorWith(Exit, Ended.GetInsertBlock());
    return finishCallback(Copy, /*NoThrow=*/true);
  }

  Function *emitReplay() {
    CodeCopy Copy(F,
                  FunctionType::get(Make.getVoidTy(),
                                    {Make.getPtrTy(), Make.getPtrTy(), Make.getInt64Ty()}, false),
                  "replay");
    Copy.copy(Shape.Iteration.getArrayRef(), inputsOf(Copy));
    BasicBlock *Never = Copy.newBlock("never");
    IRBuilder<>(Never).CreateUnreachable();
    const SmallVector<LoadInst *, 4> Reads = keepOnly(Copy, Shape, Ordered.Replay, Never);
    IRBuilder<> Done(countIterations(Copy, Make.getInt64(0), Copy.argument(ReplayCount),
                                     Copy.divertEdge(Shape.Latch, Shape.Header))
                         .second);
    for (const auto [Phi, Place] : zip(Ordered.Phis, Kept)) {
      setFirstValue(Copy, Phi, Place.load(Copy.entry(), Copy.argument(ReplayFrame)));
      Place.store(Done, Copy.argument(ReplayFrame), Copy[nextValue(Phi)]);
    }
    for (const auto [Exiting, Exit] : zip(Shape.Exiting, Shape.Exits)) {
      IRBuilder<> Leaving(EndsByCount ? Done.GetInsertBlock() : Copy.divertEdge(Exiting, Exit));
      for (PHINode &Phi : Exit->phis())
        if (isReplayed(Phi.getIncomingValue(0)))
          Results[&Phi].store(Leaving, Copy.argument(ReplayFrame), Copy[Phi.getIncomingValue(0)]);
      Leaving.CreateRetVoid();
    }
    if (!EndsByCount)
      Done.CreateRetVoid();
    readLog(Reads, Copy.argument(ReplayLog));
    return finishCallback(Copy, F.doesNotThrow());
  }

  Function *finishCallback(CodeCopy &Copy, bool NoThrow) {
    Copy.finish(Copy.block(Shape.Header));
    EliminateUnreachableBlocks(Copy.function());
    redirectErrnoReads(Copy.function());
    if (NoThrow)
      Copy.function().setDoesNotThrow();
    return &Copy.function();
  }

  // Makes a function of the frame and a partial.
  Function *emitOnPartials(const Twine &Suffix,
                           function_ref<void(IRBuilder<> &, size_t, Value *, Value *)> ForEach) {
    CodeCopy Copy(F, FunctionType::get(Make.getVoidTy(), {Make.getPtrTy(), Make.getPtrTy()}, false),
                  Suffix);
    for (size_t Index = 0; Index < Parts.size(); ++Index)
      ForEach(Copy.entry(), Index, Copy.argument(0), Copy.argument(1));
    Copy.entry().CreateRetVoid();
    Copy.function().setDoesNotThrow();
    return &Copy.function();
  }

  Function *emitReset() {
    return emitOnPartials("reset", [&](IRBuilder<> &Builder, size_t Index, Value *, Value *Part) {
      Parts[Index].store(Builder, Part, Shape.Reductions[Index].identity(Parts[Index].Type));
    });
  }

  Function *emitFold() {
    return emitOnPartials(
        "fold", [&](IRBuilder<> &Builder, size_t Index, Value *Whole, Value *Part) {
          Value *Total = Totals[Index].load(Builder, Whole);
          Total = Shape.Reductions[Index].combine(Builder, Total, Parts[Index].load(Builder, Part));
          Totals[Index].store(Builder, Whole, Total);
        });
  }

  // The runtime folds the partials of a loop that throws as well.
  void salvageTotals(CallInst *Launched, Value *Record) {
    Instruction *Resume = nullptr;
    for (const auto [Sum, Total] : zip(Shape.Reductions, Totals)) {
      if (Sum.Salvages.empty())
        continue;
      IRBuilder<> Unwinding(Resume = Resume ? Resume : addCleanup(F, Launched));
      Unwinding.CreateAlignedStore(Total.load(Unwinding, Record),
                                   Sum.Salvages[0]->getPointerOperand(),
                                   Sum.Salvages[0]->getAlign());
    }
  }

  void replaceLoop(const SitePlan &Plan, const LoopDescription &Loop, Launch How) {
    Value *Record = Fields.allocate(F, "frame");
    Shape.Start->eraseFromParent();
    IRBuilder<> Builder(Preheader);
    for (const auto &[Input, Place] : Fields.values())
      Place.store(Builder, Record, Input);
    for (const auto [Sum, Total] : zip(Shape.Reductions, Totals))
      Total.store(Builder, Record, Sum.Phi->getIncomingValueForBlock(Preheader));
    for (const auto [Phi, Next] : zip(Shape.Carried, Upcoming))
      Next.store(Builder, Record, Phi->getIncomingValueForBlock(Preheader));
    for (const auto [Phi, Place] : zip(Ordered.Phis, Kept))
      Place.store(Builder, Record, Phi->getIncomingValueForBlock(Preheader));

    Value *Count = Counted.Count ? Counted.Count : Builder.getInt64(1);
    CallInst *Launched = nullptr;
    if (How == Launch::Polled)
      emitPolledLoop(Builder, Plan, Loop, Count, Record);
    else
      Launched = emitLaunch(Builder, Plan, How, Count, Record);

    SwitchInst *Jump = Builder.CreateSwitch(Shape.Exits.size() > 1 ? ExitTaken.load(Builder, Record)
                                                                   : Builder.getInt32(0),
                                            Shape.Exits.back());
    for (const auto [Index, Exit] : enumerate(Shape.Exits)) {
      if (Exit != Shape.Exits.back())
        Jump->addCase(Builder.getInt32(Index), Exit);
      IRBuilder<> AtExit(&*Exit->getFirstInsertionPt());
      for (PHINode &Phi : make_early_inc_range(Exit->phis())) {
        const std::optional<size_t> Sum = reductionOf(Phi);
        Phi.replaceAllUsesWith((Sum ? Totals[*Sum] : Results[&Phi]).load(AtExit, Record));
        Phi.eraseFromParent();
      }
    }
    salvageTotals(Launched, Record);
    DeleteDeadBlocks(Shape.Iteration.getArrayRef(), nullptr, /*KeepOneInputPHIs=*/true);
    Site.changed();
  }

  Draft &Site;
  Function &F;
  const LoopShape &Shape;
  const Slice &Issuing;
  const Counting &Counted;
  const OrderedPart &Ordered;
  ArrayRef<ScratchCopy> Scratches;
  bool EndsByCount;
  BasicBlock *Preheader;
  IRBuilder<> Make;

  Frame Fields;
  SmallVector<Field, 2> Totals;   // Of each reduction.
  SmallVector<Field, 2> Upcoming; // The carried values of the next iteration to be issued.
  SmallVector<Field, 2> Kept;     // What a replay carries, from one call to the next.
  DenseMap<const PHINode *, Field> Results;
  Field ExitTaken;
  Layout Partial;
  SmallVector<Field, 2> Parts;
  Layout State;
  SmallVector<Field, 2> States;
};

} // namespace

EmittedLoop emitLoop(Draft &Site, const LoopParts &Parts, const SitePlan::Head &Head,
                     uint64_t FewestIterations) {
  return LoopEmitter(Site, Parts).run(Head, FewestIterations);
}

} // namespace earth
