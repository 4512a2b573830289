// Which sites of a function to thread, and how.
#pragma once

#include "Toolkit.h"
#include "emit/RuntimeAbi.h"

#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/IR/InstrTypes.h"

namespace earth {

struct Request {
  Launch How = Launch::Guarded;
  // In a threaded clone, the functions of the recursion. Only sites that call one are wanted.
  const llvm::SmallPtrSetImpl<const llvm::Value *> *Recursion = nullptr;

  // The function runs a loop's iterations, so its outermost loop has its threads already.
  bool InsideChunk = false;
  // There, loops that may gain from interleaving are wanted though nothing asks for them.
  bool LooksForMisses = false;

  bool isRecursiveCall(const llvm::Instruction &I) const {
    const auto *Call = llvm::dyn_cast<llvm::CallBase>(&I);
    return Recursion && Call && Recursion->contains(Call->getCalledOperand());
  }
};

// The functions that threading has made.
struct Outcome {
  llvm::SmallVector<llvm::Function *, 4> Chunks; // Of loops' iterations.
  llvm::SmallVector<llvm::Function *, 4> Steps;  // Of regions.

  // The sequential originals, which run only when threads would not pay.
  llvm::SmallPtrSet<const llvm::Instruction *, 32> Covered;
  // The headers of loops in nests that have tiles, and whether each is known to be sequential.
  llvm::DenseMap<const llvm::BasicBlock *, bool> Tiled;
  // The loops inside a nest that has used up isl's operations. They would take as long again.
  llvm::SmallPtrSet<const llvm::BasicBlock *, 4> TooComplex;

  void cover(llvm::ArrayRef<llvm::BasicBlock *> Blocks) {
    for (llvm::BasicBlock *Block : Blocks)
      for (const llvm::Instruction &I : *Block)
        Covered.insert(&I);
  }
  bool empty() const { return Chunks.empty() && Steps.empty() && Tiled.empty(); }
};

// Threads pay if they save this share of the time, as estimated. Less would be lost in the error.
constexpr double LeastSaving = 0.15;

} // namespace earth
