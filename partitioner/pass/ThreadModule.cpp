#include "ThreadModule.h"

#include "Recursion.h"
#include "ThreadFunction.h"
#include "annotations/FarMarks.h"
#include "annotations/OutlineStatements.h"
#include "copy/AddedCalls.h"
#include "emit/DeferredCall.h"
#include "failures/Endings.h"
#include "global/Lowering.h"
#include "global/Migration.h"
#include "global/Versions.h"
#include "growth/Rationing.h"
#include "kernels/Kernel.h"
#include "link/Deferral.h"
#include "remarks/Explainer.h"
#include "stays/Stays.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/GlobalsModRef.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace earth {
namespace {

// A function that looked small without its annotated statements may have been inlined many times.
constexpr uint64_t MostCopiedInstructions = 4000;

// Each attempt on a site analyses its function anew, so the time would be quadratic.
constexpr unsigned LargestAutomaticFunction = 30000;

using FunctionSet = SmallSetVector<Function *, 16>;

void threadGroup(ArrayRef<Function *> Group, const Toolkit &Tools, FunctionSet &Changed) {
  if (threadRecursion(Group, Tools)) {
    Changed.insert(Group.begin(), Group.end());
    return;
  }
  for (Function *F : Group) {
    if (isLeftAlone(*F))
      continue;
    if (const char *Why = whyUntouchable(*F)) {
      if (Tools.Automatic && !Tools.get<LoopAnalysis>(*F).empty())
        Tools.Report.keptSequential({F, {}, "function"}, {"Untouchable", Why});
    } else if (!threadFunction(*F, Request(), Tools).empty()) {
      Changed.insert(F);
    }
  }
}

SmallVector<CallBase *, 4> callsOf(Function &F) {
  SmallVector<CallBase *, 4> Calls;
  for (User *U : F.users())
    if (auto *Call = dyn_cast<CallBase>(U); Call && Call->getCalledFunction() == &F)
      Calls.push_back(Call);
  return Calls;
}

bool isOnlyUsedBy(const Function &F, function_ref<bool(const Function *)> Caller) {
  return all_of(F.users(), [&](const User *U) {
    return isa<Instruction>(U) && Caller(cast<Instruction>(U)->getFunction());
  });
}

// Puts threads' code into the scopes that poll.
void inlineMarkedCalls(Module &M) {
  for (Function &F : make_filter_range(M, isGenerated))
    for (CallBase *Call : callsOf(F))
      if (Call->getAttributes().hasFnAttr(Attribute::AlwaysInline) && Call->getCaller() != &F)
        inlineCall(*Call);
}

// Puts helpers back where they came from.
void inlineHelpers(Module &M, FunctionAnalysisManager &Analyses, FunctionSet &Reshaped) {
  for (Function &F : make_early_inc_range(M)) {
    if (!isHelper(F))
      continue;
    const SmallVector<CallBase *, 4> Calls = callsOf(F);
    const bool IsRecursive = any_of(Calls, [&](CallBase *Call) { return Call->getCaller() == &F; });
    const bool ShouldInline =
        !IsRecursive &&
        (Calls.size() <= 2 || Calls.size() * F.getInstructionCount() <= MostCopiedInstructions);
    for (CallBase *Call : Calls) {
      Function *Caller = Call->getCaller();
      if (ShouldInline && inlineCall(*Call))
        Reshaped.insert(Caller);
    }
    if (F.hasLocalLinkage() &&
        isOnlyUsedBy(F, [&](const Function *Caller) { return Caller == &F; })) {
      Reshaped.remove(&F);
      Analyses.clear(F, F.getName());
      F.dropAllReferences();
      F.eraseFromParent();
    }
  }
}

// Threads would lose some of the counts. Even a loop with none of its own may call another file's.
bool countsWithoutAtomics(const Module &M) {
  bool Counts = false;
  for (const GlobalVariable &Global : M.globals()) {
    if (!Global.getName().starts_with("__profc_") &&
        !Global.getName().starts_with("__llvm_gcov_ctr"))
      continue;
    if (any_of(Global.users(), IsaPred<AtomicRMWInst>))
      return false;
    Counts = true;
  }
  return Counts;
}

// Each machine's file is read once.
class Machines {
public:
  explicit Machines(LLVMContext &Context) : Context(Context) {}

  // After an error, the default.
  const machine &named(const std::string &Name) {
    const auto [Found, IsNew] = Loaded.try_emplace(Name);
    if (!IsNew)
      return Found->second;
    std::string Why;
    std::optional<machine> Target = load_machine(Name, Why);
    if (!Target) {
      Context.emitError("-fearth-machine: " + Why);
      Target = find_machine(Options().Machine);
    }
    return Found->second = Target.value_or(machine());
  }

private:
  LLVMContext &Context;
  StringMap<machine> Loaded;
};

// In percent, or negative for no limit. A link allows the most that any of its files does.
int allowedGrowth(const Module &M, const Options &Flags) {
  StringSet<> Asked;
  if (!Flags.InLinker)
    Asked.insert(Flags.Growth);
  for (const Function &F : M)
    if (Flags.InLinker && isDeferred(F))
      Asked.insert(linkOptions(F).Growth);
  uint16_t Most = 0;
  for (const StringRef Text : Asked.keys()) {
    uint16_t Percent = 0;
    if (Text == "unlimited")
      return -1;
    if (Text.getAsInteger(10, Percent))
      M.getContext().emitError("-fearth-growth: '" + Text +
                               "' is neither a percentage from 0 to 65535 nor 'unlimited'");
    Most = std::max(Most, Percent);
  }
  return Most;
}

// 0 for "auto".
std::optional<long> tileSize(StringRef Text) {
  constexpr long LargestTileSize = 65536;
  long Size = 0;
  if (Text == "auto" || (!Text.getAsInteger(10, Size) && Size >= 2 && Size <= LargestTileSize))
    return Size;
  return std::nullopt;
}

// Returns the user's functions that it has changed.
FunctionSet threadFunctions(Module &M, FunctionAnalysisManager &Analyses, const Options &Flags) {
  if (!tileSize(Flags.TileSize))
    M.getContext().emitError("-fearth-tile-size: '" + Flags.TileSize +
                             "' is neither a number from 2 to 65536 nor 'auto'");
  orderEndings(M, Analyses);
  Summaries Summary(M, Analyses);
  HopefulCode Hopeful(Summary);
  CostModel Costs(Analyses, Summary);
  const Explainer Explain(M, Summary, Analyses, wantsMissedRemarks(M, Flags));
  Reporter Report(Flags, Explain);
  markMigratingRecursions(M, Summary, Report);
  Machines Targets(M.getContext());
  Allowance Room;
  const auto ToolsFor = [&](const Options &Asked) {
    return Toolkit{Analyses,
                   Summary,
                   Hopeful,
                   Costs,
                   Targets.named(Asked.Machine),
                   Report,
                   Room,
                   Asked.Automatic,
                   Asked.Kernels,
                   Asked.Interleaves,
                   Asked.Tiles,
                   tileSize(Asked.TileSize).value_or(0)};
  };
  SmallPtrSet<const Function *, 2> TooLarge;
  const auto ToolsOf = [&](const Function &F) {
    Toolkit Tools = ToolsFor(Flags.InLinker ? linkOptions(F) : Flags);
    Tools.Automatic &= !TooLarge.contains(&F);
    return Tools;
  };
  for (Function &F : M)
    if (F.getInstructionCount() > LargestAutomaticFunction && ToolsOf(F).Automatic) {
      TooLarge.insert(&F);
      Report.keptSequential({&F, {}, "function"},
                            {"TooLarge", "it has over " + utostr(LargestAutomaticFunction) +
                                             " instructions, so only annotated code gets threads"});
    }
  FunctionSet Changed;
  if (!countsWithoutAtomics(M)) {
    Room = rationGrowth(M, allowedGrowth(M, Flags), Summary, Analyses, ToolsOf);
    // Callers first: a draft must inline its callees as they were written.
    for (const std::vector<Function *> &Group : Summary.groups())
      threadGroup(Group, ToolsOf(*Group.front()), Changed);
  }
  Hopeful.eraseUnused(Analyses);
  forgetOptions(M);
  const Toolkit Tools = ToolsFor(Flags);
  removeJoinMarks(M);
  if (hasFarMarks(M))
    for (Function &F : M) {
      removeFarMarks(F);
      Tools.changed(F);
    }
  for (Function *F : keepDataOnDevice(M, Tools))
    Changed.insert(F);
  declareUseOfFloatingPointFlags(M);
  Report.finish(M);
  return Changed;
}

void deferAllRemoteCalls(Module &M, FunctionSet &Changed) {
  for (Function *F : SmallVector<Function *>(make_pointer_range(M)))
    if (!isSerial(*F) && !isRemote(*F) && !whyUntouchable(*F) && deferRemoteCalls(*F))
      Changed.insert(F);
}

// Returns the functions that need simplifying. A guard alone is no reason to.
FunctionSet assemble(Module &M, FunctionAnalysisManager &Analyses, const FunctionSet &Changed) {
  FunctionSet Reshaped;
  for (Function &F : M)
    if (isGenerated(F) && !isFinished(F))
      Reshaped.insert(&F);
  for (Function *F : Changed)
    markFinished(*F);
  inlineMarkedCalls(M);
  inlineHelpers(M, Analyses, Reshaped);
  for (Function *F : Reshaped) {
    markFinished(*F);
    locateCalls(*F);
  }
  return Reshaped;
}

// GlobalsAA believes that some addresses are never stored, and frames are about to store them. Its
// result survives any change unless it is abandoned. Returns whether there was one.
bool abandonGlobalsAnalysis(Module &M, ModuleAnalysisManager &Analyses) {
  const bool WasCached = Analyses.getCachedResult<GlobalsAA>(M) != nullptr;
  PreservedAnalyses Others = PreservedAnalyses::all();
  Others.abandon<GlobalsAA>();
  Analyses.invalidate(M, Others);
  return WasCached;
}

// The drivers have clang track source lines for the plans' sake. Carrying them through the back end
// would add a tenth to the time.
void dropUnwantedLines(Module &M) {
  LLVMContext &Context = M.getContext();
  if (M.getNamedMetadata("llvm.dbg.cu") && M.debug_compile_units().empty() &&
      !Context.getDiagHandlerPtr()->isAnyRemarkEnabled() && !Context.getLLVMRemarkStreamer() &&
      !M.getProfileSummary(/*IsCS=*/false))
    StripDebugInfo(M);
}

FunctionAnalysisManager &perFunction(Module &M, ModuleAnalysisManager &Analyses) {
  return Analyses.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
}

} // namespace

PreservedAnalyses ThreadModulePass::run(Module &M, ModuleAnalysisManager &Analyses) {
  const bool HadGlobalsAnalysis = abandonGlobalsAnalysis(M, Analyses);
  makeVersions(M, perFunction(M, Analyses));
  FunctionSet Changed = threadFunctions(M, perFunction(M, Analyses), Flags);
  deferAllRemoteCalls(M, Changed);
  const FunctionSet Reshaped = assemble(M, perFunction(M, Analyses), Changed);
  dropUnwantedLines(M);
  Analyses.invalidate(M, PreservedAnalyses::none());
  for (Function *F : Reshaped)
    Simplify.run(*F, perFunction(M, Analyses));
  for (Function *F : lowerGlobalAccesses(M, perFunction(M, Analyses)))
    Simplify.run(*F, perFunction(M, Analyses));
  if (HadGlobalsAnalysis) // The passes that follow count on it.
    Analyses.getResult<GlobalsAA>(M);
  return PreservedAnalyses::none();
}

} // namespace earth
