// Pointers to global memory have an address space of their own. The optimiser treats their loads
// and stores as any others, and they become tests and calls only after threading.
#pragma once

#include "llvm/IR/IRBuilder.h"

namespace llvm {
class Loop;
class ScalarEvolution;
} // namespace llvm

namespace earth {

bool isGlobal(const llvm::Value *Pointer);
// A load, a store, an atomic operation or a memory intrinsic.
bool isGlobalAccess(const llvm::Instruction &I);
// Null unless it is one that is neither volatile nor atomic.
llvm::LoadInst *asGlobalLoad(llvm::Instruction &I);
bool isGlobalAllocator(const llvm::Function *F);
// A call of one of <earth.h>'s functions for global memory.
bool isGlobalCall(const llvm::CallBase &Call);

// Whether the address moves on in small steps that nothing loaded in the loop decides. The runtime
// reads ahead of such a load.
bool streams(llvm::LoadInst &Load, const llvm::Loop &L, llvm::ScalarEvolution &Evolution);

// Before any optimisation. Tells the runtime if the program has a use for nodes, and refuses
// variables that are themselves declared global.
void announceGlobalMemory(llvm::Module &M);

// The version of a function that runs in a job. See Versions.h.
void markOnNodes(llvm::Function &F);
bool isOnNodes(const llvm::Function &F);

// Defines a byte that the runtime refers to weakly.
void defineProgramMark(llvm::Module &M, llvm::StringRef Name);

} // namespace earth
