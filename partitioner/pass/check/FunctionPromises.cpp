#include "check/FunctionPromises.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace earth::check {
namespace {

// The operands of a row in llvm.global.annotations.
enum Column : unsigned { Annotated, Text, File, Line };

StringRef textIn(const Constant &Row, Column Which) {
  StringRef Found;
  getConstantStringInfo(Row.getOperand(Which), Found);
  return Found;
}

Function *wrapCalls(Function &Callee) {
  Function *Wrapper = Function::Create(Callee.getFunctionType(), GlobalValue::InternalLinkage,
                                       Callee.getName() + ".checked", Callee.getParent());
  Wrapper->setAttributes(Callee.getAttributes());
  Wrapper->setCallingConv(Callee.getCallingConv());
  Wrapper->setUWTableKind(UWTableKind::Default);
  Callee.replaceUsesWithIf(Wrapper, [](const Use &U) {
    const auto *Call = dyn_cast<CallBase>(U.getUser());
    return Call && Call->isCallee(&U);
  });
  IRBuilder<> Builder(BasicBlock::Create(Callee.getContext(), "", Wrapper));
  CallInst *Call =
      Builder.CreateCall(&Callee, SmallVector<Value *>(make_pointer_range(Wrapper->args())));
  Call->setAttributes(Callee.getAttributes().removeFnAttributes(Callee.getContext()));
  Call->setCallingConv(Callee.getCallingConv());
  Builder.CreateRet(Call->getType()->isVoidTy() ? nullptr : Call);
  return Wrapper;
}

} // namespace

FunctionPromises::FunctionPromises(Module &M, Sites &Places) {
  const GlobalVariable *Table = M.getNamedGlobal("llvm.global.annotations");
  if (!Table || !Table->hasInitializer())
    return;
  SmallPtrSet<const Function *, 8> Seen;
  for (const Value *Entry : Table->getInitializer()->operand_values()) {
    const auto &Row = *cast<Constant>(Entry);
    auto *F = dyn_cast<Function>(Row.getOperand(Annotated)->stripPointerCasts());
    const StringRef Mark = textIn(Row, Text);
    if (F && Mark == "earth.serial")
      Serial.insert(F);
    if (!F || (Mark != "earth.pure" && Mark != "earth.remote") || !Seen.insert(F).second)
      continue;
    Constant *Site =
        Places.get(textIn(Row, File), cast<ConstantInt>(Row.getOperand(Line))->getZExtValue(),
                   demangle(F->getName()));
    Promises[F->isDeclaration() && !F->isVarArg() ? wrapCalls(*F) : F] = {
        Mark == "earth.pure" ? construct::pure_call : construct::remote_call, Site};
  }
}

const CallPromise *FunctionPromises::of(const Function &F) const {
  const auto Found = Promises.find(&F);
  return Found == Promises.end() ? nullptr : &Found->second;
}

} // namespace earth::check
