// Copies of whole functions, and the jumps between them.
#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/ValueMapper.h"

namespace earth {

// An internal copy of `F`, with `Extra` after its parameters. The last two may change what it
// mentions.
llvm::Function *cloneFunction(llvm::Function &F, llvm::ArrayRef<llvm::Type *> Extra,
                              const llvm::Twine &Suffix,
                              llvm::ValueMapTypeRemapper *Types = nullptr,
                              llvm::ValueMaterializer *Values = nullptr);

// Returns what `Callee` does when given the first parameters of the builder's function, then
// `Extra`.
llvm::CallInst *returnCall(llvm::IRBuilder<> &Builder, llvm::Function &Callee,
                           llvm::ArrayRef<llvm::Value *> Extra);

// Makes `F` return what `Instead` does, if the condition holds on entry.
void divertOnEntry(llvm::Function &F, llvm::Function &Instead, bool IsRare,
                   llvm::function_ref<llvm::Value *(llvm::IRBuilder<> &)> Condition);

// A small function with the parameters of `Otherwise`, a clone of `F`. It returns at once where `F`
// would, and else calls `Otherwise`. Null if `F` has no such case.
llvm::Function *cloneBaseCase(llvm::Function &F, llvm::Function &Otherwise);

} // namespace earth
