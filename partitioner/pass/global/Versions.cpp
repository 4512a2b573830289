#include "global/Versions.h"

#include "Compat.h"
#include "annotations/Annotations.h"
#include "copy/AddedCalls.h"
#include "copy/Clones.h"
#include "earth/abi.h"
#include "global/GlobalMemory.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Scalar/InferAddressSpaces.h"
#include "llvm/Transforms/Utils/BuildLibCalls.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace earth {
namespace {

constexpr uint64_t LargestLoadedCopy = 128;

class PlainTypes final : public ValueMapTypeRemapper, public ValueMaterializer {
public:
  Type *remapType(Type *Of) override {
    if (Of->isPointerTy() && Of->getPointerAddressSpace() == EARTH_GLOBAL_SPACE)
      return PointerType::getUnqual(Of->getContext());
    SmallVector<Type *, 8> Parts;
    for (Type *Part : Of->subtypes())
      Parts.push_back(remapType(Part));
    if (equal(Parts, Of->subtypes()))
      return Of;
    if (const auto *Signature = dyn_cast<FunctionType>(Of))
      return FunctionType::get(Parts[0], ArrayRef(Parts).drop_front(), Signature->isVarArg());
    if (const auto *Record = dyn_cast<StructType>(Of))
      return StructType::get(Of->getContext(), Parts, Record->isPacked());
    if (const auto *Vector = dyn_cast<VectorType>(Of))
      return VectorType::get(Parts[0], Vector->getElementCount());
    return ArrayType::get(Parts[0], Of->getArrayNumElements());
  }

  Value *materialize(Value *V) override {
    auto *Cast = dyn_cast<ConstantExpr>(V);
    if (!Cast || Cast->getOpcode() != Instruction::AddrSpaceCast || !isGlobal(Cast))
      return nullptr;
    return Cast->getOperand(0);
  }
};

bool canHaveVersions(const Function &F) {
  return !F.isDeclaration() && !F.hasAvailableExternallyLinkage() && !F.isVarArg() &&
         !F.hasOptNone() && !F.hasFnAttribute(Attribute::Naked) && !F.isPresplitCoroutine() &&
         !isFinished(F) && none_of(F, [](const BasicBlock &Block) {
           return Block.hasAddressTaken() || Block.getTerminatingMustTailCall();
         });
}

struct Versions {
  Function *Alone = nullptr;
  Function *OnNodes = nullptr;
};
using VersionMap = MapVector<Function *, Versions>;

// Callers are taken in so that their calls are direct, and can be summarised.
VersionMap chooseFunctions(Module &M) {
  VersionMap Chosen;
  for (Function &F : M)
    if (mentionsGlobalMemory(F) && canHaveVersions(F))
      Chosen.insert({&F, {}});
  for (size_t Index = 0; Index < Chosen.size(); ++Index)
    for (Use &U : (Chosen.begin() + static_cast<ptrdiff_t>(Index))->first->uses())
      if (auto *Call = dyn_cast<CallBase>(U.getUser());
          Call && Call->isCallee(&U) && canHaveVersions(*Call->getFunction()))
        Chosen.insert({Call->getFunction(), {}});
  return Chosen;
}

void replaceAllocator(CallInst &Call, const TargetLibraryInfo &Library) {
  IRBuilder<> Builder(&Call);
  Module &M = *Call.getModule();
  const bool Frees = Call.getType()->isVoidTy();
  const SmallVector<Value *, 2> Arguments(Call.arg_begin(), Call.arg_begin() + (Frees ? 1 : 2));
  FunctionCallee Plain =
      Frees ? M.getOrInsertFunction("free", Builder.getVoidTy(), Builder.getPtrTy())
            : M.getOrInsertFunction("calloc", Builder.getPtrTy(), Arguments[0]->getType(),
                                    Arguments[1]->getType());
  inferNonMandatoryLibFuncAttrs(&M, Plain.getCallee()->getName(), Library);
  Call.replaceAllUsesWith(Builder.CreateCall(Plain, Arguments));
  Call.eraseFromParent();
}

// Its callee has no version, and may still take global pointers. Those are passed as plain ones
// are.
void mendCall(CallBase &Call, Function &Callee, const TargetLibraryInfo &Library) {
  if (isa<CallInst>(Call) &&
      (isGlobalAllocator(&Callee) || Callee.getName() == "earth_global_free"))
    return replaceAllocator(cast<CallInst>(Call), Library);
  if (SmallVector<Type *, 3> Types;
      Callee.isIntrinsic() &&
      Intrinsic::getIntrinsicSignature(Callee.getIntrinsicID(), Call.getFunctionType(), Types))
    return Call.setCalledFunction(
        declareIntrinsic(*Call.getModule(), Callee.getIntrinsicID(), Types));
  const auto CanBeCast = [](const auto &Pair) {
    const auto &[Given, Wanted] = Pair;
    return Given->getType() == Wanted.getType() ||
           (Given->getType()->isPointerTy() && isGlobal(&Wanted));
  };
  if (Call.getType() != Callee.getReturnType() || Call.arg_size() < Callee.arg_size() ||
      !all_of(zip(Call.args(), Callee.args()), CanBeCast))
    return;
  for (const auto [Given, Wanted] : zip(Call.args(), Callee.args()))
    if (Given->getType() != Wanted.getType())
      Given.set(IRBuilder<>(&Call).CreateAddrSpaceCast(Given, Wanted.getType()));
  Call.setCalledFunction(&Callee);
}

// Another definition may take the place of a weak one.
Function *versionCalledBy(CallBase &Call, const VersionMap &All, Function *Versions::*Which) {
  auto *Callee = dyn_cast<Function>(Call.getCalledOperand());
  return Callee && !Callee->isInterposable() ? All.lookup(Callee).*Which : nullptr;
}

void mendAloneVersion(Function &F, const VersionMap &All, const TargetLibraryInfo &Library) {
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    if (isa<AddrSpaceCastInst>(I) && I.getType() == I.getOperand(0)->getType()) {
      I.replaceAllUsesWith(I.getOperand(0));
      I.eraseFromParent();
    } else if (auto *Call = dyn_cast<CallBase>(&I)) {
      auto *Callee = dyn_cast<Function>(Call->getCalledOperand());
      if (Function *Version = versionCalledBy(*Call, All, &Versions::Alone))
        Call->setCalledOperand(Version);
      else if (Callee && Callee->getFunctionType() != Call->getFunctionType())
        mendCall(*Call, *Callee, Library);
    }
  }
}

void mendVersionOnNodes(Function &F, const VersionMap &All, FunctionAnalysisManager &Analyses) {
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallBase>(&I))
      if (Function *Version = versionCalledBy(*Call, All, &Versions::OnNodes))
        Call->setCalledOperand(Version);
  markOnNodes(F);
  forgetInferredAttributes(F);
  revealGlobalAccesses(F, Analyses);
}

void makeChooser(Function &F, const Versions &Both) {
  const GlobalValue::LinkageTypes Linkage = F.getLinkage();
  F.deleteBody();
  F.setLinkage(Linkage);
  LLVMContext &Context = F.getContext();
  IRBuilder<> Builder(BasicBlock::Create(Context, "entry", &F));
  BasicBlock *InJob = BasicBlock::Create(Context, "in.job", &F);
  BasicBlock *Alone = BasicBlock::Create(Context, "alone", &F);
  Value *Flag = F.getParent()->getOrInsertGlobal("earth_has_nodes", Builder.getInt32Ty());
  Builder.CreateCondBr(Builder.CreateIsNotNull(Builder.CreateLoad(Builder.getInt32Ty(), Flag)),
                       InJob, Alone);
  for (const auto &[Block, Version] :
       {std::pair(InJob, Both.OnNodes), std::pair(Alone, Both.Alone)}) {
    Builder.SetInsertPoint(Block);
    CallInst *Call = returnCall(Builder, *Both.OnNodes, {});
    Call->setCalledOperand(Version); // Its types may differ, but not how they are passed.
    Call->setTailCall(!F.getAttributes().hasAttrSomewhere(Attribute::ByVal));
  }
  forgetInferredAttributes(F);
  clearMarks(F);
  markFinished(F);
}

// These stay calls under -fno-builtin and _FORTIFY_SOURCE.
void replaceLibraryCopy(CallInst &Call) {
  const Function *Callee = Call.getCalledFunction();
  StringRef Name =
      Callee && Callee->isDeclaration() && Call.arg_size() >= 3 ? Callee->getName() : "";
  if (Name.consume_back("_chk"))
    Name.consume_front("__");
  const auto LeadsToGlobal = [](const Value *V) {
    return V->getType()->isPointerTy() && isGlobal(getUnderlyingObject(V));
  };
  if (!is_contained({"memcpy", "memmove", "memset"}, Name) || none_of(Call.args(), LeadsToGlobal))
    return;
  IRBuilder<> Builder(&Call);
  Value *To = Call.getArgOperand(0);
  if (Name == "memset")
    Builder.CreateMemSet(To, Builder.CreateTrunc(Call.getArgOperand(1), Builder.getInt8Ty()),
                         Call.getArgOperand(2), {});
  else
    Builder.CreateMemMove(To, {}, Call.getArgOperand(1), {}, Call.getArgOperand(2));
  Call.replaceAllUsesWith(Builder.CreatePointerBitCastOrAddrSpaceCast(To, Call.getType()));
  Call.eraseFromParent();
}

} // namespace

bool mentionsGlobalMemory(const Function &F) {
  return any_of(instructions(F), [](const Instruction &I) {
    return isGlobal(&I) || any_of(I.operand_values(), isGlobal);
  });
}

void revealGlobalAccesses(Function &F, FunctionAnalysisManager &Analyses) {
  for (Instruction &I : make_early_inc_range(instructions(F)))
    if (auto *Call = dyn_cast<CallInst>(&I))
      replaceLibraryCopy(*Call);
  Analyses.invalidate(F, PreservedAnalyses::none());
  InferAddressSpacesPass(/*AddressSpace=*/0).run(F, Analyses);
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    auto *Copy = dyn_cast<MemTransferInst>(&I);
    const auto *Length =
        Copy && isGlobalAccess(I) ? dyn_cast<ConstantInt>(Copy->getLength()) : nullptr;
    if (!Length || Length->isZero() || Length->getZExtValue() > LargestLoadedCopy ||
        Copy->isVolatile())
      continue;
    IRBuilder<> Builder(Copy);
    Value *Bytes =
        Builder.CreateAlignedLoad(Builder.getIntNTy(8 * Length->getZExtValue()),
                                  Copy->getRawSource(), Copy->getSourceAlign().valueOrOne());
    Builder.CreateAlignedStore(Bytes, Copy->getRawDest(), Copy->getDestAlign().valueOrOne());
    Copy->eraseFromParent();
  }
  Analyses.invalidate(F, PreservedAnalyses::none());
}

void makeVersions(Module &M, FunctionAnalysisManager &Analyses) {
  VersionMap All = chooseFunctions(M);
  PlainTypes Plain;
  for (auto &[F, Both] : All) {
    Both = {cloneFunction(*F, {}, ".alone", &Plain, &Plain), cloneFunction(*F, {}, ".nodes")};
    for (Function *Version : {Both.Alone, Both.OnNodes})
      markAsVersionOf(*Version, *F);
  }
  for (const auto &[F, Both] : All) {
    mendAloneVersion(*Both.Alone, All, Analyses.getResult<TargetLibraryAnalysis>(*F));
    mendVersionOnNodes(*Both.OnNodes, All, Analyses);
    Analyses.clear(*F, F->getName());
    makeChooser(*F, Both);
  }
  for (Function *F : make_first_range(All))
    if (F->hasLocalLinkage() && F->use_empty() && !F->hasComdat())
      F->eraseFromParent();
}

} // namespace earth
