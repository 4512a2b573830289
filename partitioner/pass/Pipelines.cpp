#include "Pipelines.h"

#include "ThreadModule.h"
#include "annotations/OutlineStatements.h"
#include "check/CheckAnnotations.h"
#include "global/GlobalMemory.h"
#include "global/Lowering.h"
#include "link/Deferral.h"
#include "link/Imports.h"
#include "openmp/ReadOpenMp.h"
#include "tiles/Selects.h"

#include "llvm/Transforms/IPO/ElimAvailExtern.h"
#include "llvm/Transforms/IPO/GlobalDCE.h"
#include "llvm/Transforms/IPO/GlobalOpt.h"
#include "llvm/Transforms/IPO/SCCP.h"

using namespace llvm;

namespace earth {
namespace {

struct StepPass : PassInfoMixin<StepPass> {
  explicit StepPass(std::function<void(Module &)> Step) : Step(std::move(Step)) {}
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &) {
    Step(M);
    return PreservedAnalyses::none();
  }
  static bool isRequired() { return true; }

  std::function<void(Module &)> Step;
};

// Where nothing is threaded.
struct LowerGlobalAccessesPass : PassInfoMixin<LowerGlobalAccessesPass> {
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &Analyses) {
    auto &PerFunction = Analyses.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
    return lowerGlobalAccesses(M, PerFunction).empty() ? PreservedAnalyses::all()
                                                       : PreservedAnalyses::none();
  }
  static bool isRequired() { return true; }
};

// A link may have no code of ours in it, and is then left as it would be.
struct IfDeferredPass : PassInfoMixin<IfDeferredPass> {
  explicit IfDeferredPass(ModulePassManager Passes) : Passes(std::move(Passes)) {}
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &Analyses) {
    return any_of(M, isDeferred) ? Passes.run(M, Analyses) : PreservedAnalyses::all();
  }
  static bool isRequired() { return true; }

  ModulePassManager Passes;
};

// One for each PassBuilder, whose callbacks keep it alive. ThinLTO runs several at once.
class Pipeline {
public:
  Pipeline(PassBuilder &Builder, Options Flags, Deferral Deferred)
      : Builder(Builder), Flags(std::move(Flags)), Deferred(Deferred) {}

  void atStart(ModulePassManager &Passes, OptimizationLevel Level) {
    Flags.InLinker = false;
    const bool WillThread = Level != OptimizationLevel::O0;
    const omp::Purpose For = Flags.Checks ? omp::Purpose::Checks
                             : WillThread ? omp::Purpose::Threads
                                          : omp::Purpose::None;
    Passes.addPass(StepPass([For](Module &M) { omp::readOpenMp(M, For); }));
    if (Flags.Checks)
      return Passes.addPass(CheckAnnotationsPass());
    Passes.addPass(StepPass(announceGlobalMemory));
    Passes.addPass(OutlineStatementsPass(WillThread));
  }

  // The first extension point in the link of ThinLTO.
  void beforeInlining(ModulePassManager &Passes, OptimizationLevel /*Level*/) {
    Passes.addPass(StepPass([this](Module &M) {
      resumeThreading(M);
      if (Flags.InLinker && any_of(M, isDeferred))
        Skipped = Skip::DroppingImports;
    }));
  }

  void atStartOfFullLink(ModulePassManager &Passes, OptimizationLevel Level) {
    if (Level == OptimizationLevel::O0)
      return;
    Passes.addPass(StepPass(resumeThreading));
    ModulePassManager Compile;
    Compile.addPass(IPSCCPPass(IPSCCPOptions(/*AllowFuncSpec=*/false)));
    Compile.addPass(GlobalOptPass());
    Compile.addPass(Builder.buildInlinerPipeline(Level, ThinOrFullLTOPhase::None));
    Compile.addPass(GlobalOptPass());
    Compile.addPass(GlobalDCEPass());
    // This comes to `beforeVectorising`.
    Compile.addPass(
        Builder.buildModuleOptimizationPipeline(Level, ThinOrFullLTOPhase::FullLTOPreLink));
    Passes.addPass(IfDeferredPass(std::move(Compile)));
  }

  void beforeVectorising(ModulePassManager &Passes, OptimizationLevel Level) {
    if (Level == OptimizationLevel::O0 || Flags.Checks)
      return Passes.addPass(LowerGlobalAccessesPass());
    // Under -ffat-lto-objects a second visit is for the machine code, which is threaded now.
    if (const Deferral Kind = std::exchange(Deferred, Deferral::None); Kind != Deferral::None) {
      Passes.addPass(StepPass([this, Kind](Module &M) {
        deferThreading(M, Flags, Kind == Deferral::Thin);
        Skipped = Skip::Everything;
      }));
      HasDeferred = true;
      return;
    }
    if (HasDeferred)
      Passes.addPass(StepPass(resumeThreading));
    if (!Flags.InLinker)
      return Passes.addPass(threadModule(Level));
    ModulePassManager Threading;
    Threading.addPass(StepPass(adoptImports));
    Threading.addPass(threadModule(Level));
    Passes.addPass(IfDeferredPass(std::move(Threading)));
    Passes.addPass(StepPass([this](Module &M) {
      ModuleAnalysisManager Unused;
      if (std::exchange(Skipped, Skip::Nothing) == Skip::DroppingImports)
        EliminateAvailableExternallyPass().run(M, Unused);
    }));
  }

  void atEnd(ModulePassManager &Passes, OptimizationLevel /*Level*/) {
    if (HasDeferred)
      Passes.addPass(StepPass([this](Module &) { Skipped = Skip::Nothing; }));
    Passes.addPass(tiles::KeepSelectsPass());
  }

  bool shouldRun(StringRef Pass) const {
    return Skipped == Skip::Nothing ||
           (Skipped == Skip::DroppingImports && Pass != EliminateAvailableExternallyPass::name());
  }

  void addBothHalves(ModulePassManager &Passes) {
    atStart(Passes, OptimizationLevel::O2);
    if (Flags.Checks)
      return;
    Passes.addPass(StepPass(resumeThreading));
    Passes.addPass(threadModule(OptimizationLevel::O2));
  }

private:
  // LLVM drops imported bodies just before the extension point at which the pass needs them.
  enum class Skip { Nothing, DroppingImports, Everything };

  ThreadModulePass threadModule(OptimizationLevel Level) {
    return {Flags, Builder.buildFunctionSimplificationPipeline(Level, ThinOrFullLTOPhase::None)};
  }

  PassBuilder &Builder;
  Options Flags;
  Deferral Deferred;
  bool HasDeferred = false;
  Skip Skipped = Skip::Nothing;
};

} // namespace

void addToPipelines(PassBuilder &Builder, const Options &Flags, Deferral Deferred) {
  Options Assumed = Flags;
  Assumed.InLinker = true; // Until a pipeline has a start, which a linker's has not.
  const auto Ours = std::make_shared<Pipeline>(Builder, Assumed, Deferred);
  // Some extension points also pass the phase of LTO, depending on LLVM's version.
  const auto Calling = [&](void (Pipeline::*Step)(ModulePassManager &, OptimizationLevel)) {
    return [Ours, Step](ModulePassManager &Passes, OptimizationLevel Level, auto...) {
      (*Ours.*Step)(Passes, Level);
    };
  };
  Builder.registerPipelineStartEPCallback(Calling(&Pipeline::atStart));
  Builder.registerPipelineEarlySimplificationEPCallback(Calling(&Pipeline::beforeInlining));
  Builder.registerFullLinkTimeOptimizationEarlyEPCallback(Calling(&Pipeline::atStartOfFullLink));
  Builder.registerOptimizerEarlyEPCallback(Calling(&Pipeline::beforeVectorising));
  Builder.registerOptimizerLastEPCallback(Calling(&Pipeline::atEnd));
  Builder.registerFullLinkTimeOptimizationLastEPCallback(
      [](ModulePassManager &Passes, auto...) { Passes.addPass(tiles::KeepSelectsPass()); });
  if (PassInstrumentationCallbacks *Callbacks = Builder.getPassInstrumentationCallbacks())
    Callbacks->registerShouldRunOptionalPassCallback(
        [Ours](StringRef Pass, const Any &) { return Ours->shouldRun(Pass); });
  Builder.registerPipelineParsingCallback(
      [Ours](StringRef Name, ModulePassManager &Passes, ArrayRef<PassBuilder::PipelineElement>) {
        if (Name == "earth")
          Ours->addBothHalves(Passes);
        return Name == "earth";
      });
}

} // namespace earth
