#include "link/Deferral.h"

#include "Compat.h"
#include "annotations/Annotations.h"
#include "graph/machine.h"
#include "schedule/planner.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/DiagnosticHandler.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

#include <cstdlib>

using namespace llvm;

namespace earth {
namespace {

constexpr StringLiteral OptionsKey = "earth-options";
constexpr StringLiteral OwnCodeKey = "earth-needs-own-options";
constexpr StringLiteral NoInlineKey = "earth-noinline";
// Nothing defines it, so its name is the message of a linker that has not loaded the pass.
constexpr StringLiteral GuardName =
    "earth: link with earthcc -flto, or compile with -fno-earth-lto";

// The link may run in another directory.
void makeAbsolute(std::string &Path) {
  SmallString<256> Absolute(Path);
  if (!sys::fs::make_absolute(Absolute))
    Path = Absolute.str();
}

void addRequestedRemarks(Options &Flags, const LLVMContext &Context) {
  Flags.Remarks |= Context.getDiagHandlerPtr()->isPassedOptRemarkEnabled("earth");
  Flags.MissedRemarks |= Context.getDiagHandlerPtr()->isMissedOptRemarkEnabled("earth");
}

void addGuard(Module &M) {
  auto *Missing =
      cast<GlobalVariable>(M.getOrInsertGlobal(GuardName, Type::getInt8Ty(M.getContext())));
  Missing->setVisibility(GlobalValue::HiddenVisibility); // Or a shared library would link.
  appendToUsed(M, new GlobalVariable(M, Missing->getType(), /*isConstant=*/true,
                                     GlobalValue::PrivateLinkage, Missing, "earth.deferred"));
}

void removeGuards(Module &M) {
  GlobalVariable *Missing = M.getNamedGlobal(GuardName);
  if (!Missing)
    return;
  const SmallPtrSet<User *, 8> Guards(Missing->user_begin(), Missing->user_end());
  removeFromUsedLists(M, [&](Constant *Used) { return Guards.contains(Used); });
  for (User *Guard : Guards)
    cast<GlobalVariable>(Guard)->eraseFromParent();
  Missing->eraseFromParent();
}

StringRef optionsText(const Function &F) { return F.getFnAttribute(OptionsKey).getValueAsString(); }

// An attribute is lost when its function is inlined, but locations still lead to their unit.
void recordOptionsOfUnits(Module &M) {
  MapVector<DICompileUnit *, StringRef> ByUnit;
  for (const Function &F : make_filter_range(M, isDeferred))
    if (F.getSubprogram())
      ByUnit.try_emplace(F.getSubprogram()->getUnit(), optionsText(F));
  LLVMContext &Context = M.getContext();
  for (const auto &[Unit, Text] : ByUnit)
    M.getOrInsertNamedMetadata(OptionsKey)
        ->addOperand(MDNode::get(Context, {Unit, MDString::get(Context, Text)}));
}

StringRef optionsTextAt(const Function &F, const DILocation *At) {
  const NamedMDNode *Units = F.getParent()->getNamedMetadata(OptionsKey);
  if (At && Units)
    for (const MDNode *Row : Units->operands())
      if (Row->getOperand(0) == At->getScope()->getSubprogram()->getUnit())
        return cast<MDString>(Row->getOperand(1))->getString();
  return optionsText(F);
}

bool areThreadedAlike(const Function &First, const Function &Second) {
  if (optionsText(First) == optionsText(Second))
    return true;
  const Options A = linkOptions(First);
  const Options B = linkOptions(Second);
  return std::tie(A.Automatic, A.Kernels, A.Interleaves, A.Tiles, A.TileSize, A.Machine) ==
         std::tie(B.Automatic, B.Kernels, B.Interleaves, B.Tiles, B.TileSize, B.Machine);
}

// Inline functions and templates belong to no one file, and a single block with no call has no
// site.
bool needsOwnOptions(const Function &F) {
  return F.hasExternalLinkage() && (F.size() > 1 || any_of(instructions(F), IsaPred<CallBase>));
}

// Code is threaded by the options of the function that it ends up in. So a caller from plain clang
// takes those of its callee, and one that has others does not inline it.
void reconcileCallers(Module &M) {
  SmallVector<Function *> Pending(make_pointer_range(make_filter_range(M, isDeferred)));
  while (!Pending.empty()) {
    Function *Callee = Pending.pop_back_val();
    for (User *U : Callee->users()) {
      auto *Call = dyn_cast<CallBase>(U);
      if (!Call || Call->getCalledFunction() != Callee)
        continue;
      if (Function *Caller = Call->getCaller(); !isDeferred(*Caller)) {
        Caller->addFnAttr(Callee->getFnAttribute(OptionsKey));
        Pending.push_back(Caller);
      } else if (!areThreadedAlike(*Caller, *Callee) && Callee->hasFnAttribute(OwnCodeKey) &&
                 !Call->hasFnAttr(Attribute::AlwaysInline)) {
        Call->setIsNoInline();
      }
    }
  }
}

} // namespace

void deferThreading(Module &M, Options Flags, bool IsThin) {
  if (std::string Why; !load_machine(Flags.Machine, Why))
    return M.getContext().emitError("-fearth-machine: " + Why);
  if (!find_machine(Flags.Machine))
    makeAbsolute(Flags.Machine);
  if (!Flags.DumpDirectory.empty())
    makeAbsolute(Flags.DumpDirectory);
  addRequestedRemarks(Flags, M.getContext());

  const std::string Text = Flags.toText();
  for (Function &F : M) {
    if (F.isDeclaration())
      continue;
    F.addFnAttr(OptionsKey, Text);
    if (needsOwnOptions(F))
      F.addFnAttr(OwnCodeKey);
    // ThinLTO would not import it.
    if (IsThin && F.hasFnAttribute(Attribute::NoInline) && !F.hasOptNone()) {
      F.removeFnAttr(Attribute::NoInline);
      F.addFnAttr(NoInlineKey);
    }
  }
  if (!M.getNamedGlobal(GuardName) && any_of(M, isDeferred))
    addGuard(M);
}

void resumeThreading(Module &M) {
  removeGuards(M);
  if (none_of(M, isDeferred))
    return;
  for (Function &F : M) {
    if (F.hasFnAttribute(NoInlineKey))
      F.addFnAttr(Attribute::NoInline);
    F.removeFnAttr(NoInlineKey);
  }
  // A definition has replaced the declaration that had the attribute.
  readFunctionAnnotations(M);
  recordOptionsOfUnits(M);
  reconcileCallers(M);
}

bool isDeferred(const Function &F) { return F.hasFnAttribute(OptionsKey); }

Options linkOptions(const Function &F, const DILocation *At) {
  Options Flags{.InLinker = true};
  Flags.read(optionsTextAt(F, At));
  if (const char *OfLink = std::getenv("EARTH_LINK_OPTIONS"))
    Flags.read(OfLink);
  Flags.Automatic &= isDeferred(F);
  addRequestedRemarks(Flags, F.getContext());
  return Flags;
}

void forgetOptions(Module &M) {
  for (Function &F : M)
    F.removeFnAttr(OptionsKey);
  if (NamedMDNode *Units = M.getNamedMetadata(OptionsKey))
    Units->eraseFromParent();
}

} // namespace earth
