#include "tiles/Selects.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace earth::tiles {
namespace {

constexpr StringLiteral BodyKey = "earth-tile-body";

// The back end reads `!unpredictable` on a select, but not on a call.
Instruction *spellOut(MinMaxIntrinsic &Extreme) {
  IRBuilder<> Builder(&Extreme);
  Value *Test = Builder.CreateICmp(Extreme.getPredicate(), Extreme.getLHS(), Extreme.getRHS());
  SelectInst *Select = Builder.Insert(SelectInst::Create(Test, Extreme.getLHS(), Extreme.getRHS()));
  Extreme.replaceAllUsesWith(Select);
  Extreme.eraseFromParent();
  return Select;
}

} // namespace

void markAsTileBody(Function &Body) { Body.addFnAttr(BodyKey); }

PreservedAnalyses KeepSelectsPass::run(Module &M, ModuleAnalysisManager &) {
  bool HasChanged = false;
  for (Function &F : M) {
    if (!F.hasFnAttribute(BodyKey))
      continue;
    HasChanged = true;
    MDNode *Unpredictable = MDBuilder(M.getContext()).createUnpredictable();
    for (Instruction &I : make_early_inc_range(instructions(F))) {
      auto *Extreme = I.getType()->isIntegerTy() ? dyn_cast<MinMaxIntrinsic>(&I) : nullptr;
      if (Extreme || isa<SelectInst>(I))
        (Extreme ? spellOut(*Extreme) : &I)
            ->setMetadata(LLVMContext::MD_unpredictable, Unpredictable);
    }
  }
  return HasChanged ? PreservedAnalyses::none() : PreservedAnalyses::all();
}

} // namespace earth::tiles
