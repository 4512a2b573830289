#include "kernels/Kernel.h"

#include "codegen/DeviceSupport.h"
#include "codegen/Ptx.h"
#include "earth/abi.h"
#include "global/GlobalMemory.h"
#include "kernels/KernelArguments.h"
#include "kernels/KernelEntry.h"
#include "kernels/KernelWork.h"
#include "kernels/RowOperations.h"

#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace earth {
namespace {

static_assert(sizeof(earth_kernel) == 56 && sizeof(earth_kernel_code) == 8);
constexpr unsigned HistoryWords = 4;

struct Kernel {
  Function *Prepare = nullptr;
  Function *Entry = nullptr;
  std::string Ptx;
  uint32_t Flags = 0;
  uint64_t ArgumentSize = 0;
  KernelMemory Memory;
  bool HasLanes = false;
};

bool readsFloatingPointFlags(const Module &M) {
  static constexpr StringLiteral Readers[] = {"fetestexcept",    "fetestexceptflag",
                                              "fegetexceptflag", "fegetenv",
                                              "feholdexcept",    "llvm.x86.sse.stmxcsr"};
  return any_of(Readers, [&](StringRef Name) { return M.getFunction(Name) != nullptr; });
}

Obstacle whyNoKernel(const EmittedLoop &Loop) {
  if (Loop.Plan.waits())
    return Reason{"Waits", "it makes remote calls or reads a file"};
  if (!Loop.IsCounted)
    return Reason{"Recurrence", "it walks a list, or its trip count is not known before it starts"};
  for (const Attribute::AttrKind Sanitizer :
       {Attribute::SanitizeAddress, Attribute::SanitizeMemory, Attribute::SanitizeHWAddress,
        Attribute::SanitizeThread})
    if (Loop.Run->hasFnAttribute(Sanitizer))
      return Reason{"Sanitized", "a sanitizer could not check it there"};
  if (Loop.Run->hasFnAttribute(Attribute::StrictFP))
    return Reason{"FloatingPointFlags", "it may use the floating-point environment"};
  return std::nullopt;
}

Obstacle checkFloatingPoint(const Function &Body, Kernel &Made) {
  // Under -ffast-math the flags and the rounding mode are unreliable on the host too.
  const auto IsFast = [](const Instruction &I) {
    return isa<FPMathOperator>(I) && I.hasAllowReassoc() && I.hasApproxFunc();
  };
  if (!computesInFloatingPoint(Body) || any_of(instructions(Body), IsFast))
    return std::nullopt;
  if (readsFloatingPointFlags(*Body.getParent()))
    return Reason{"FloatingPointFlags", "this file reads floating-point flags, which a GPU lacks"};
  Made.Flags |= EARTH_KERNEL_NEEDS_DEFAULT_FP;
  return std::nullopt;
}

// Leaves the body ready for the device, and makes `prepare`.
Obstacle separateFromHost(const KernelBody &Body, Kernel &Made) {
  Value *RowsAreWhole = expandRowOperations(Body);
  Footprints Prints(Body.get<ScalarEvolutionAnalysis>(), Body.start(), &Body.loop(),
                    Body.fixedBackedges(Body.loop()));
  if (Obstacle Why = findKernelMemory(Body, Prints, Made.Memory))
    return Why;
  const KernelArguments Arguments(Body, Made.Memory);
  Made.ArgumentSize = Arguments.size();
  if (Made.ArgumentSize > sizeof(earth_kernel_arguments))
    return Reason{"TooLarge", "it needs too many values from outside"};
  const LanePlan Lanes = planLanes(Body, Made.Memory, Prints);
  Made.HasLanes = !Lanes.Loops.empty();
  Made.Flags |= Lanes.AlongX ? EARTH_KERNEL_LANES_ALONG_X : 0;
  Made.Flags |= emitWork(Body, Lanes) ? EARTH_KERNEL_WORK_IS_GUESSED : 0;
  Value *RangesHold = emitRanges(Body, Made.Memory, Prints);
  Made.Prepare =
      Arguments.extractPrepare(IRBuilder<>(&Body.start()).CreateAnd(RangesHold, RowsAreWhole));
  dealOutTurns(Body, Lanes);
  Arguments.connectBody();
  Body.keepOneIteration();
  return std::nullopt;
}

Obstacle buildKernel(const EmittedLoop &Loop, const Toolkit &Tools, Kernel &Made) {
  if (Obstacle Why = whyNoKernel(Loop))
    return Why;
  KernelBody Body(*Loop.Run, Tools);
  if (Obstacle Why = Body.flatten())
    return Why;
  if (Obstacle Why = checkFloatingPoint(Body.function(), Made))
    return Why;
  if (Obstacle Why = separateFromHost(Body, Made))
    return Why;
  Made.Entry = emitKernelEntry(Body, Loop.Partial, Made.Flags);
  if (Obstacle Why = whyNotOnDevice(*Made.Entry)) // Tidying may have made something new.
    return Why;
  return compileToPtx(*Made.Entry, Made.ArgumentSize, Made.Ptx);
}

Constant *defineKernel(const Kernel &Made, const EmittedLoop &Loop) {
  Function &Owner = *Loop.Run;
  IRBuilder<> Make(Owner.getContext());
  // One only describes a launch and the other is for tests, so neither is worth unrolling.
  Made.Prepare->addFnAttr(Attribute::OptimizeForSize);
  Made.Entry->addFnAttr(Attribute::OptimizeForSize);
  markFinished(*Made.Entry);
  Constant *Code = ConstantStruct::getAnon(
      {Made.Entry, ConstantDataArray::getString(Owner.getContext(), Made.Ptx)});
  return defineConstant(
      Owner,
      ConstantStruct::getAnon(
          {Loop.Plan.plan(), defineConstant(Owner, Code, "code"),
           defineVariable(Owner, ArrayType::get(Make.getInt64Ty(), HistoryWords), "placements"),
           Made.Prepare, Make.getInt32(Made.Flags), Make.getInt32(Made.Memory.Ranges.size()),
           Make.getInt32(Made.Memory.Arrays.size()), Make.getInt32(Made.ArgumentSize),
           Make.getInt32(Made.Memory.ResultsBegin), Make.getInt32(Made.Memory.ResultsEnd)}),
      "launchable");
}

} // namespace

Constant *emitKernel(const EmittedLoop &Loop, const Subject &What, const Toolkit &Tools) {
  Kernel Made;
  if (const Obstacle Why = buildKernel(Loop, Tools, Made)) {
    for (Function *Unused : {Made.Prepare, Made.Entry})
      if (Unused) {
        Tools.Analyses.clear(*Unused, Unused->getName());
        Unused->eraseFromParent();
      }
    Tools.Report.missed(What, "kept off the GPU", *Why);
    return nullptr;
  }
  Tools.Report.madeKernel(What, Made.HasLanes, Made.Ptx);
  return defineKernel(Made, Loop);
}

void declareUseOfFloatingPointFlags(Module &M) {
  if (readsFloatingPointFlags(M))
    defineProgramMark(M, "earth_program_reads_fp_flags");
}

} // namespace earth
