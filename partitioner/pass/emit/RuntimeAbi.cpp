#include "emit/RuntimeAbi.h"

#include "analysis/Effects.h"
#include "analysis/LibraryCalls.h"
#include "annotations/Annotations.h"
#include "copy/CodeCopy.h"
#include "earth/abi.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace earth {
namespace {

// The constants below list their fields in the header's order.
static_assert(sizeof(earth_plan) == 24 && sizeof(earth_step) == 24);
static_assert(sizeof(earth_region_plan) == 48 && sizeof(earth_loop_plan) == 72);
static_assert(sizeof(earth_tile_plan) == 80);
static_assert(offsetof(earth_site, fewest_iterations) == 0);

constexpr uint64_t CacheLine = 64;

Constant *encode(LLVMContext &Context, ArrayRef<SourcePlace> Places) {
  std::string Text;
  for (const SourcePlace &Place : Places)
    Text += Place.Function + '\0' + Place.File + '\0' + std::to_string(Place.Line) + '\0';
  return ConstantDataArray::getString(Context, Text, /*AddNull=*/false);
}

} // namespace

GlobalVariable *defineConstant(Function &Owner, Constant *Value, const Twine &Suffix) {
  return new GlobalVariable(*Owner.getParent(), Value->getType(), true, GlobalValue::PrivateLinkage,
                            Value, originName(Owner) + ".earth." + Suffix);
}

GlobalVariable *defineVariable(Function &Owner, Type *Of, const Twine &Suffix) {
  return new GlobalVariable(*Owner.getParent(), Of, false, GlobalValue::InternalLinkage,
                            Constant::getNullValue(Of), originName(Owner) + ".earth." + Suffix);
}

FunctionCallee entryPoint(Module &M, EntryPoint Which) {
  LLVMContext &Context = M.getContext();
  Type *Void = Type::getVoidTy(Context);
  Type *Int = Type::getInt32Ty(Context);
  Type *Word = Type::getInt64Ty(Context);
  Type *Pointer = PointerType::getUnqual(Context);
  const AttributeList NoThrow = AttributeList().addFnAttribute(Context, Attribute::NoUnwind);
  const AttributeList Rare = NoThrow.addFnAttribute(Context, Attribute::Cold);
  switch (Which) {
  case EntryPoint::SiteOpen:
    return M.getOrInsertFunction("earth_site_open", NoThrow, Int, Pointer, Pointer, Word);
  case EntryPoint::SiteRefuse:
    return M.getOrInsertFunction("earth_site_refuse", NoThrow, Void, Pointer, Pointer, Word);
  case EntryPoint::SiteRun:
    return M.getOrInsertFunction("earth_site_run", Void, Pointer, Pointer, Word, Pointer);
  case EntryPoint::SiteTry:
    return M.getOrInsertFunction("earth_site_try", NoThrow, Int, Pointer, Pointer, Word, Pointer,
                                 Pointer, Word);
  case EntryPoint::GiveUp:
    return M.getOrInsertFunction("earth_give_up", Rare.addFnAttribute(Context, Attribute::NoReturn),
                                 Void);
  case EntryPoint::BeforeEnd:
    return M.getOrInsertFunction("earth_before_end", Rare, Void);
  case EntryPoint::LogAdvance:
    return M.getOrInsertFunction("earth_log_advance", Rare, Void, Pointer);
  case EntryPoint::TakeTurn:
    return M.getOrInsertFunction("earth_take_turn", NoThrow, Int, Pointer);
  case EntryPoint::PassTurn:
    return M.getOrInsertFunction("earth_pass_turn", NoThrow, Void, Pointer);
  case EntryPoint::ScratchTake:
    return M.getOrInsertFunction("earth_scratch_take",
                                 NoThrow.addRetAttribute(Context, Attribute::NoAlias), Pointer,
                                 Pointer, Word);
  case EntryPoint::ScratchDrop:
    return M.getOrInsertFunction("earth_scratch_drop", NoThrow, Void, Pointer);
  case EntryPoint::Split:
    return M.getOrInsertFunction("earth_split", Void, Pointer, Word, Pointer, Word);
  case EntryPoint::Poll:
    return M.getOrInsertFunction("earth_poll", NoThrow, Void, Pointer);
  case EntryPoint::ScopeJoin:
    return M.getOrInsertFunction("earth_scope_join", Void, Pointer);
  case EntryPoint::ScopeAbandon:
    return M.getOrInsertFunction("earth_scope_abandon", NoThrow, Void, Pointer);
  case EntryPoint::BlockingCall:
    return M.getOrInsertFunction("earth_blocking_call", Void, Pointer, Pointer);
  case EntryPoint::ReadErrno:
    return M.getOrInsertFunction("earth_read_errno", NoThrow, Int);
  case EntryPoint::RunLanes:
    return M.getOrInsertFunction("earth_run_lanes", NoThrow, Void, Pointer, Pointer, Pointer, Word,
                                 Word, Pointer);
  case EntryPoint::KernelOpen:
    return M.getOrInsertFunction("earth_kernel_open", NoThrow, Int, Pointer, Pointer, Pointer,
                                 Word);
  case EntryPoint::KernelRun:
    return M.getOrInsertFunction("earth_kernel_run", NoThrow, Void, Pointer, Pointer, Pointer, Word,
                                 Pointer);
  case EntryPoint::StayTouch:
    return M.getOrInsertFunction("earth_stay_touch", NoThrow, Void, Pointer, Word, Word, Int);
  case EntryPoint::StayEnd:
    return M.getOrInsertFunction("earth_stay_end", NoThrow, Void, Pointer);
  case EntryPoint::TilesOpen:
    return M.getOrInsertFunction("earth_tiles_open", NoThrow, Int, Pointer, Pointer, Pointer);
  case EntryPoint::TilesRun:
    return M.getOrInsertFunction("earth_tiles_run", NoThrow, Int, Pointer, Pointer, Pointer,
                                 Pointer, Word);
  case EntryPoint::NameTile:
    return M.getOrInsertFunction("earth_name_tile", NoThrow, Void, Pointer, Pointer);
  case EntryPoint::GlobalLoad:
    return M.getOrInsertFunction("earth_global_load", NoThrow, Void, Pointer, Word);
  case EntryPoint::GlobalStore:
    return M.getOrInsertFunction("earth_global_store", NoThrow, Void, Word, Pointer, Word);
  case EntryPoint::GlobalMove:
    return M.getOrInsertFunction("earth_global_move", NoThrow, Void, Word, Word, Word);
  case EntryPoint::GlobalFill:
    return M.getOrInsertFunction("earth_global_fill", NoThrow, Void, Word, Int, Word);
  case EntryPoint::GlobalExchange:
    return M.getOrInsertFunction("earth_global_exchange", NoThrow, Word, Word, Word, Word, Word);
  case EntryPoint::GlobalAdd:
    return M.getOrInsertFunction("earth_global_add", NoThrow, Void, Word, Word, Word);
  case EntryPoint::GlobalExpose:
    return M.getOrInsertFunction("earth_global_expose", NoThrow, Void, Word, Pointer);
  case EntryPoint::GlobalGather:
    return M.getOrInsertFunction("earth_global_gather", NoThrow, Void, Pointer, Word);
  case EntryPoint::GlobalShouldMigrate:
    return M.getOrInsertFunction("earth_global_should_migrate", NoThrow, Int, Word);
  case EntryPoint::GlobalLoopRun:
    return M.getOrInsertFunction("earth_global_loop_run", Void, Pointer, Word, Pointer, Word, Word);
  }
  llvm_unreachable("an entry point with no declaration");
}

CallInst *callRuntime(IRBuilder<> &Builder, EntryPoint Which, ArrayRef<Value *> Arguments) {
  Function &Caller = *Builder.GetInsertBlock()->getParent();
  CallInst *Call = Builder.CreateCall(entryPoint(*Caller.getParent(), Which), Arguments);
  if (Caller.doesNotThrow())
    Call->setDoesNotThrow();
  return Call;
}

Value *pollCountdown(IRBuilder<> &Builder) {
  auto *Countdown = cast<GlobalVariable>(Builder.GetInsertBlock()->getModule()->getOrInsertGlobal(
      "earth_poll_countdown", Builder.getInt64Ty()));
  Countdown->setThreadLocalMode(GlobalValue::InitialExecTLSModel);
  return Builder.CreateThreadLocalAddress(Countdown);
}

void redirectErrnoReads(Function &Thread) {
  for (Instruction &I : make_early_inc_range(instructions(Thread))) {
    auto *Load = dyn_cast<LoadInst>(&I);
    const auto *Address = Load ? dyn_cast<CallBase>(Load->getPointerOperand()) : nullptr;
    if (!Address || !isErrnoAddress(*Address) || !Load->getType()->isIntegerTy(32))
      continue;
    IRBuilder<> Builder(Load);
    Load->replaceAllUsesWith(callRuntime(Builder, EntryPoint::ReadErrno, {}));
    Load->eraseFromParent();
  }
}

bool isSiteCode(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  const Value *Used = isThreadLocalAddress(I) ? I.getOperand(0)
                      : Call                  ? Call->getCalledOperand()
                                              : getLoadStorePointerOperand(&I);
  if (const auto *Callee = dyn_cast_or_null<Function>(Used); Callee && isGenerated(*Callee))
    return !(isHelper(*Callee) || isStandIn(*Callee)) || takesBudget(*Callee);
  return isa_and_nonnull<GlobalValue>(Used) &&
         (Used->getName().contains(".earth.") ||
          is_contained({"earth_split", "earth_poll_countdown", "earth_scope_join"},
                       Used->getName()));
}

Argument *parentScope(Function &F) { return F.getArg(F.arg_size() - 2); }
Argument *budget(Function &F) { return F.getArg(F.arg_size() - 1); }

FunctionType *stepType(LLVMContext &Context) {
  Type *Pointer = PointerType::getUnqual(Context);
  return FunctionType::get(Type::getVoidTy(Context), {Pointer, Pointer, Type::getInt64Ty(Context)},
                           false);
}

SitePlan::SitePlan(const Head &Of, ArrayRef<StepDescription> Steps) {
  LLVMContext &Context = Of.Owner->getContext();
  IRBuilder<> Make(Context);
  SmallVector<Constant *, 8> Rows;
  SmallVector<uint32_t, 8> Signals;
  std::vector<SourcePlace> Places;
  uint32_t Threads = 0;
  for (const StepDescription &Step : Steps) {
    Rows.push_back(ConstantStruct::getAnon(
        {Step.Run, Make.getInt32(Step.Kind), Make.getInt32(Step.Thread),
         Make.getInt32(Signals.size()), Make.getInt32(Step.Signals.size())}));
    append_range(Signals, Step.Signals);
    Places.push_back(Step.Location ? sourcePlace(*Of.Owner, Step.Location) : Of.Place);
    Threads = std::max(Threads, Step.Thread + 1);
  }
  Constant *Table = ConstantArray::get(ArrayType::get(Rows.front()->getType(), Rows.size()), Rows);
  define(Of, 0, Places,
         {Make.getInt32(Threads), Make.getInt32(Rows.size()),
          defineConstant(*Of.Owner, Table, "steps"),
          defineConstant(*Of.Owner, ConstantDataArray::get(Context, Signals), "signals")});
}

SitePlan::SitePlan(const Head &Of, const LoopDescription &Loop) {
  IRBuilder<> Make(Of.Owner->getContext());
  const auto OrNull = [&](Constant *F) { return F ? F : Constant::getNullValue(Make.getPtrTy()); };
  SmallVector<Constant *, 8> Fields{Loop.Run,
                                    OrNull(Loop.Reset),
                                    OrNull(Loop.Fold),
                                    OrNull(Loop.Issue),
                                    Make.getInt32(Loop.PartialSize),
                                    Make.getInt32(Loop.StateSize),
                                    Make.getInt64(Loop.FewestIterations)};
  if (Loop.IsOrdered)
    Fields.push_back(OrNull(Loop.Replay));
  define(Of, EARTH_PLAN_LOOP | (Loop.IsOrdered ? EARTH_PLAN_ORDERED : 0), Of.Place, Fields);
}

SitePlan::SitePlan(const Head &Of, const TileDescription &Tiles) : IsTiled(true) {
  IRBuilder<> Make(Of.Owner->getContext());
  Constant *History = defineVariable(
      *Of.Owner, ArrayType::get(Make.getInt64Ty(), EARTH_TILE_HISTORY_WORDS), "timings");
  define(Of, EARTH_PLAN_TILED, Of.Place,
         {Tiles.Run, Tiles.ListTiles, Tiles.ListSuccessors, Make.getInt64(Tiles.Levels),
          Make.getInt64(Tiles.Cycles), Make.getInt64(Tiles.GainAlone), History});
}

void SitePlan::define(const Head &Of, uint32_t Flags, ArrayRef<SourcePlace> Places,
                      ArrayRef<Constant *> Rest) {
  Function &Owner = *Of.Owner;
  IRBuilder<> Make(Owner.getContext());
  Waits = (Of.Traits & earth::Waits) != 0;
  LightestWait = Of.LightestWait;
  Flags |= EARTH_PLAN_LOCATED;
  Flags |= Waits ? EARTH_PLAN_WAITS : 0;
  Flags |= Of.Traits & Ends ? EARTH_PLAN_MAY_END : 0;
  Flags |= Of.Traits & UsesMalloc && !Of.IsAnnotated ? EARTH_PLAN_USES_MALLOC : 0;
  Flags |= Of.Traits & UsesNew && !Of.IsAnnotated ? EARTH_PLAN_USES_NEW : 0;
  Flags |= Of.Threads == Launch::Budgeted ? EARTH_PLAN_BUDGETED : 0;
  Flags |= Of.Threads == Launch::Polled ? EARTH_PLAN_POLLED : 0;
  Site = defineVariable(
      Owner, ArrayType::get(Make.getInt64Ty(), sizeof(earth_site) / sizeof(uint64_t)), "history");
  Site->setAlignment(Align(CacheLine));
  if (Of.HasCredit && !Waits) {
    Credit = defineVariable(Owner, Make.getInt64Ty(), "credit");
    Credit->setThreadLocal(true);
  }
  SmallVector<Constant *, 12> Fields{
      Make.getInt32(EARTH_ABI_VERSION), Make.getInt32(Flags), Site,
      defineConstant(Owner, encode(Owner.getContext(), Places), "place")};
  append_range(Fields, Rest);
  Plan = defineConstant(Owner, ConstantStruct::getAnon(Fields), "plan");
}

void SitePlan::addInterleaved(Function &Interleaved) {
  enum { FlagsField = 1, RunField = 4 };
  IRBuilder<> Builder(Plan->getContext());
  GlobalVariable *Larger =
      defineVariable(Interleaved, ArrayType::get(Site->getValueType(), 2), "history");
  Larger->setAlignment(Align(CacheLine));
  Site->replaceAllUsesWith(Larger);
  std::exchange(Site, Larger)->eraseFromParent();

  SmallVector<Constant *, 12> Fields;
  for (Value *Old : Plan->getInitializer()->operand_values())
    Fields.push_back(cast<Constant>(Old));
  auto *Plain = cast<Function>(Fields[RunField]);
  Function *Either = createSibling(*Plain, Plain->getFunctionType(), "either");
  Either->setDoesNotThrow();
  SmallVector<Value *, 6> Arguments{
      defineConstant(*Plain, ConstantStruct::getAnon({Site, Plain, &Interleaved}), "versions")};
  append_range(Arguments, make_pointer_range(drop_end(Either->args(), 2)));
  Builder.SetInsertPoint(BasicBlock::Create(Plan->getContext(), "entry", Either));
  callRuntime(Builder, EntryPoint::RunLanes, Arguments);
  Builder.CreateRetVoid();

  Fields[RunField] = Either;
  Fields[FlagsField] = Builder.getInt32(cast<ConstantInt>(Fields[FlagsField])->getZExtValue() |
                                        EARTH_PLAN_INTERLEAVED);
  Plan->setInitializer(ConstantStruct::getAnon(Fields));
}

Value *SitePlan::credit(IRBuilder<> &Builder) const {
  if (!Credit)
    return Constant::getNullValue(Builder.getPtrTy());
  return Builder.CreateThreadLocalAddress(Credit);
}

Value *SitePlan::emitGuard(IRBuilder<> &Builder, Value *Weight) const {
  if (Waits)
    return LightestWait == 0 ? nullptr
                             : Builder.CreateICmpUGE(Weight, Builder.getInt64(LightestWait));
  if (!Credit) {
    LoadInst *Fewest = Builder.CreateAlignedLoad(Builder.getInt64Ty(), Site, Site->getAlign());
    Fewest->setAtomic(AtomicOrdering::Monotonic);
    return Builder.CreateICmpUGE(Weight, Fewest);
  }
  Value *Address = credit(Builder);
  Value *Left = Builder.CreateSub(Builder.CreateLoad(Builder.getInt64Ty(), Address), Weight);
  Builder.CreateStore(Left, Address);
  return Builder.CreateIsNeg(Left);
}

} // namespace earth
