// The inline test of whether some global memory is on this node.
#pragma once

#include "llvm/IR/IRBuilder.h"

namespace earth {

struct LocalPlace {
  llvm::Value *IsHere;
  llvm::Value *Address; // A plain pointer, of use only if so.
};

// One for each function that has such tests.
class LocalTests {
public:
  explicit LocalTests(llvm::LLVMContext &Context);

  // `Size` is at least 1.
  LocalPlace find(llvm::IRBuilder<> &Builder, llvm::Value *Pointer, llvm::Value *Size) const;
  // For all the loads at once. `Addresses` gets one for each.
  llvm::Value *findAll(llvm::IRBuilder<> &Builder, llvm::ArrayRef<llvm::LoadInst *> Loads,
                       llvm::SmallVectorImpl<llvm::Value *> &Addresses) const;

  // Says that it leaves the table of segments as it is, so that tests can move out of loops.
  void markHarmless(llvm::Instruction &Access) const;

private:
  llvm::Value *read(llvm::IRBuilder<> &Builder, llvm::Type *Of, llvm::Value *From) const;

  llvm::MDNode *Table;
};

uint64_t accessedBytes(const llvm::Instruction &LoadOrStore);

} // namespace earth
