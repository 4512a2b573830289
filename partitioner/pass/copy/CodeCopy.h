// Builds a new function out of copies of another function's blocks.
#pragma once

#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/ValueMapper.h"

namespace earth {

// An empty internal function that is compiled as `Source` is: same target, sanitizers and
// personality. It claims nothing about its own behaviour.
llvm::Function *createSibling(llvm::Function &Source, llvm::FunctionType *Type,
                              const llvm::Twine &Suffix);

class CodeCopy {
public:
  // Supplies a value that the copied blocks use and do not define, with code in the entry block.
  using InputSource = std::function<llvm::Value *(llvm::Value *, llvm::IRBuilder<> &)>;

  CodeCopy(llvm::Function &Source, llvm::FunctionType *Type, const llvm::Twine &Suffix);

  llvm::Function &function() const { return *Made; }
  llvm::Argument *argument(unsigned Index) const { return Made->getArg(Index); }
  // Appends to the entry block, which has no terminator until `finish`.
  llvm::IRBuilder<> &entry() { return Entry; }
  llvm::BasicBlock *newBlock(const llvm::Twine &Name) const;

  // Copies the blocks. Their operands then refer to copies or to inputs. Blocks that were not
  // copied are still named by branches and phis, which the caller must redirect. Unwind edges to
  // such blocks are dropped, so that the exception leaves the new function.
  void copy(llvm::ArrayRef<llvm::BasicBlock *> Blocks, InputSource Source);

  // The counterpart of a value of the source function.
  llvm::Value *operator[](llvm::Value *Original);
  llvm::BasicBlock *block(llvm::BasicBlock *Original) const;

  // Repeats, in the entry block, an instruction that was not copied.
  llvm::Instruction *recompute(llvm::Instruction &Original);

  // A copy with a location in the new function. It is in no block, and has the same operands.
  llvm::Instruction *cloneInstruction(const llvm::Instruction &Original);

  // Sends the copy of an edge to a new, empty block.
  llvm::BasicBlock *divertEdge(llvm::BasicBlock *From, llvm::BasicBlock *To);

  void finish(llvm::BasicBlock *First);

private:
  llvm::DILocation *moved(llvm::DILocation *Old);
  void relocate(llvm::Instruction &I);

  llvm::Function *Made;
  llvm::IRBuilder<> Entry;
  llvm::ValueToValueMapTy Copies;
  InputSource Inputs;
  llvm::DILocation *CallLocation = nullptr;
  llvm::DenseMap<const llvm::MDNode *, llvm::MDNode *> InlinedLocations;
};

} // namespace earth
