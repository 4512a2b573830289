#include "global/GlobalMemory.h"

#include "earth/abi.h"

#include "llvm/Demangle/Demangle.h"

using namespace llvm;

namespace earth {
namespace {

constexpr StringLiteral OnNodesKey = "earth-on-nodes";
// The runtime takes misses as far apart as this for a stream.
constexpr uint64_t LongestStep = 256;

} // namespace

bool isGlobal(const Value *Pointer) {
  return Pointer && Pointer->getType()->isPointerTy() &&
         Pointer->getType()->getPointerAddressSpace() == EARTH_GLOBAL_SPACE;
}

bool isGlobalAccess(const Instruction &I) {
  if (isa<MemIntrinsic>(I))
    return isGlobal(I.getOperand(0)) || isGlobal(I.getOperand(1));
  return isGlobal(isa<AtomicRMWInst, AtomicCmpXchgInst>(I) ? I.getOperand(0)
                                                           : getLoadStorePointerOperand(&I));
}

LoadInst *asGlobalLoad(Instruction &I) {
  auto *Load = dyn_cast<LoadInst>(&I);
  return Load && Load->isSimple() && isGlobalAccess(I) ? Load : nullptr;
}

bool isGlobalAllocator(const Function *F) {
  return F && F->isDeclaration() && F->getName().starts_with("earth_global_alloc");
}

bool isGlobalCall(const CallBase &Call) {
  const Function *Callee = Call.getCalledFunction();
  return isGlobalAllocator(Callee) ||
         (Callee && is_contained({"earth_global_free", "earth_node_of", "earth_node_count"},
                                 Callee->getName()));
}

bool streams(LoadInst &Load, const Loop &L, ScalarEvolution &Evolution) {
  const SCEV *Address = Evolution.getSCEV(Load.getPointerOperand());
  if (SCEVExprContains(Address, [&](const SCEV *Part) {
        return isa<SCEVUnknown>(Part) && !Evolution.isLoopInvariant(Part, &L);
      }))
    return false;
  const auto *Steps = dyn_cast<SCEVAddRecExpr>(Address);
  const auto *Step = Steps ? dyn_cast<SCEVConstant>(Steps->getOperand(1)) : nullptr;
  return Evolution.isLoopInvariant(Address, &L) ||
         (Step && Step->getAPInt().abs().ule(LongestStep));
}

void announceGlobalMemory(Module &M) {
  for (const GlobalVariable &Variable : M.globals())
    if (isGlobal(&Variable))
      M.getContext().emitError(
          "the variable '" + demangle(Variable.getName()) +
          "' cannot be EARTH_GLOBAL; only memory from earth_global_alloc is, and "
          "a pointer to it is written 'T EARTH_GLOBAL *'");
  if (any_of(M, [](const Function &F) {
        return isGlobalAllocator(&F) ||
               (F.isDeclaration() &&
                is_contained({"earth_invoke", "earth_invoke_anywhere", "earth_node_count"},
                             F.getName()));
      }))
    defineProgramMark(M, "earth_program_uses_nodes");
}

void markOnNodes(Function &F) { F.addFnAttr(OnNodesKey); }
bool isOnNodes(const Function &F) { return F.hasFnAttribute(OnNodesKey); }

void defineProgramMark(Module &M, StringRef Name) {
  if (M.getNamedValue(Name))
    return;
  auto *Mark = cast<GlobalVariable>(M.getOrInsertGlobal(Name, Type::getInt8Ty(M.getContext())));
  Mark->setInitializer(ConstantInt::get(Mark->getValueType(), 1));
  Mark->setConstant(true);
  Mark->setLinkage(GlobalValue::WeakAnyLinkage);
}

} // namespace earth
