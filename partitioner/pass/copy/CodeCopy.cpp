#include "copy/CodeCopy.h"

#include "Compat.h"
#include "annotations/Annotations.h"
#include "copy/Variables.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace earth {
namespace {

// Attributes that say how to compile a function, as against what it does.
bool isInherited(const Attribute &A) {
  if (A.isStringAttribute()) {
    const StringRef Key = A.getKindAsString();
    return Key != "alloc-family" && !Key.starts_with("instrument-function") &&
           !Key.starts_with("dontcall") && Key != "interrupt";
  }
  switch (A.getKindAsEnum()) {
  case Attribute::DisableSanitizerInstrumentation:
  case Attribute::FnRetThunkExtern:
  case Attribute::MinSize:
  case Attribute::MustProgress:
  case Attribute::NoImplicitFloat:
  case Attribute::NoProfile:
  case Attribute::NoRedZone:
  case Attribute::NoSanitizeBounds:
  case Attribute::NoSanitizeCoverage:
  case Attribute::NullPointerIsValid:
  case Attribute::OptForFuzzing:
  case Attribute::OptimizeForSize:
  case Attribute::SanitizeAddress:
  case Attribute::SanitizeHWAddress:
  case Attribute::SanitizeMemTag:
  case Attribute::SpeculativeLoadHardening:
  case Attribute::StackProtect:
  case Attribute::StackProtectReq:
  case Attribute::StackProtectStrong:
  case Attribute::StrictFP:
  case Attribute::UWTable:
  case Attribute::VScaleRange:
    return true;
  default:
    return false;
  }
}

DISubprogram *artificialSubprogram(const DISubprogram &Like, StringRef Name) {
  LLVMContext &Context = Like.getContext();
  auto *Type = DISubroutineType::get(Context, DINode::FlagZero, 0, MDTuple::get(Context, {}));
  return DISubprogram::getDistinct(Context, Like.getFile(), Name, Name, Like.getFile(),
                                   Like.getLine(), Type, Like.getLine(), nullptr, 0, 0,
                                   DINode::FlagArtificial,
                                   DISubprogram::toSPFlags(true, true, true), Like.getUnit());
}

} // namespace

Function *createSibling(Function &Source, FunctionType *Type, const Twine &Suffix) {
  Function *Made = Function::Create(Type, GlobalValue::InternalLinkage,
                                    originName(Source) + ".earth." + Suffix, Source.getParent());
  for (const Attribute &A : Source.getAttributes().getFnAttrs())
    if (isInherited(A))
      Made->addFnAttr(A);
  clearMarks(*Made);
  setOrigin(*Made, Source);
  if (Source.hasPersonalityFn())
    Made->setPersonalityFn(Source.getPersonalityFn());
  if (const DISubprogram *Like = Source.getSubprogram())
    Made->setSubprogram(artificialSubprogram(*Like, Made->getName()));
  return Made;
}

CodeCopy::CodeCopy(Function &Source, FunctionType *Type, const Twine &Suffix)
    : Made(createSibling(Source, Type, Suffix)), Entry(newBlock("entry")) {
  if (DISubprogram *Scope = Made->getSubprogram())
    CallLocation = DILocation::getDistinct(Made->getContext(), Scope->getLine(), 0, Scope);
}

BasicBlock *CodeCopy::newBlock(const Twine &Name) const {
  return BasicBlock::Create(Made->getContext(), Name, Made);
}

// A debugger sees the copy as the source function, inlined into the new one.
DILocation *CodeCopy::moved(DILocation *Old) {
  if (!CallLocation)
    return nullptr;
  LLVMContext &Context = Made->getContext();
  const DebugLoc At = DebugLoc::appendInlinedAt(Old, CallLocation, Context, InlinedLocations);
  return DILocation::get(Context, Old->getLine(), Old->getColumn(), Old->getScope(), At);
}

void CodeCopy::relocate(Instruction &I) {
  I.dropDbgRecords();
  I.setMetadata(LLVMContext::MD_DIAssignID, nullptr);
  if (I.getDebugLoc())
    I.setDebugLoc(moved(I.getDebugLoc()));
  updateLoopMetadataDebugLocations(I, [&](Metadata *Operand) -> Metadata * {
    auto *Location = dyn_cast_or_null<DILocation>(Operand);
    return Location ? moved(Location) : Operand;
  });
}

void CodeCopy::copy(ArrayRef<BasicBlock *> Blocks, InputSource Source) {
  Inputs = std::move(Source);
  for (BasicBlock *Original : Blocks)
    Copies[Original] = CloneBasicBlock(Original, Copies, "", Made);

  for (BasicBlock *Original : Blocks) {
    for (Instruction &I : *block(Original)) {
      relocate(I);
      for (Use &Operand : I.operands())
        Operand = (*this)[Operand];
      if (auto *Phi = dyn_cast<PHINode>(&I))
        for (unsigned Index = 0; Index < Phi->getNumIncomingValues(); ++Index)
          Phi->setIncomingBlock(Index, block(Phi->getIncomingBlock(Index)));
      // A tail call promises not to use its caller's locals, and the copy has other locals.
      if (auto *Call = dyn_cast<CallInst>(&I); Call && !Call->isMustTailCall())
        Call->setTailCallKind(Call->isNoTailCall() ? CallInst::TCK_NoTail : CallInst::TCK_None);
    }
  }

  describeVariables(Blocks, Copies, *Entry.GetInsertBlock(),
                    [&](DILocation *Old) { return moved(Old); });
  for (BasicBlock *Original : Blocks) {
    for (Instruction &I : make_early_inc_range(*block(Original)))
      if (isa<DbgInfoIntrinsic>(I) ||
          (I.isLifetimeStartOrEnd() && !isa<AllocaInst>(getUnderlyingObject(markedPointer(I)))))
        I.eraseFromParent(); // It would speak of the source function's values.
    auto *Invoke = dyn_cast<InvokeInst>(block(Original)->getTerminator());
    if (!Invoke || Invoke->getUnwindDest()->getParent() == Made)
      continue;
    CallInst *Call = createCallMatchingInvoke(Invoke);
    Call->insertBefore(Invoke->getIterator());
    BranchInst::Create(Invoke->getNormalDest(), Invoke->getIterator());
    Invoke->replaceAllUsesWith(Call);
    Invoke->eraseFromParent();
  }
}

Value *CodeCopy::operator[](Value *Original) {
  if (Value *Known = Copies.lookup(Original))
    return Known;
  if (!isa<Instruction, Argument>(Original))
    return Original;
  Value *Input = Inputs(Original, Entry);
  Copies[Original] = Input;
  return Input;
}

BasicBlock *CodeCopy::block(BasicBlock *Original) const {
  Value *Copy = Copies.lookup(Original);
  return Copy ? cast<BasicBlock>(Copy) : Original;
}

Instruction *CodeCopy::recompute(Instruction &Original) {
  Instruction *Again = Original.clone();
  Again->dropUnknownNonDebugMetadata();
  Again->setMetadata(LLVMContext::MD_DIAssignID, nullptr);
  Again->setDebugLoc({});
  for (Use &Operand : Again->operands())
    Operand = (*this)[Operand];
  return Entry.Insert(Again, Original.getName());
}

Instruction *CodeCopy::cloneInstruction(const Instruction &Original) {
  Instruction *Copy = Original.clone();
  relocate(*Copy);
  return Copy;
}

BasicBlock *CodeCopy::divertEdge(BasicBlock *From, BasicBlock *To) {
  BasicBlock *Diverted = newBlock("leave");
  block(From)->getTerminator()->replaceSuccessorWith(block(To), Diverted);
  return Diverted;
}

void CodeCopy::finish(BasicBlock *First) { Entry.CreateBr(First); }

} // namespace earth
