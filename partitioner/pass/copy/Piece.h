// A *piece* is a set of blocks with one way in. It can be copied into a function of its own, which
// is then called in its place or beside it.
#pragma once

#include "Obstacle.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IRBuilder.h"

namespace llvm {
class DominatorTree;
} // namespace llvm

namespace earth {

struct Piece {
  // Given by the caller. `Before` branches to the first block, and nowhere else. With several
  // targets, values may leave only through their phis.
  llvm::BasicBlock *Before = nullptr;
  llvm::SmallSetVector<llvm::BasicBlock *, 16> Blocks;
  // Locals that live inside the piece, so that each copy has its own.
  llvm::SmallSetVector<llvm::AllocaInst *, 4> Private;
  // A draft of it will be hopeful, and so throws nothing, and never leaves for these blocks.
  bool IsHopeful = false;
  llvm::SmallVector<llvm::BasicBlock *, 2> Failures;
  // A copy works out again the integers that it is given, and so sees how they are related.
  bool RedoesArithmetic = false;

  // Found by `findBoundary`.
  llvm::SmallSetVector<llvm::BasicBlock *, 2> Targets; // Where control goes next.
  // Phis of the targets, and instructions of the piece that are used outside it.
  llvm::SmallVector<llvm::Instruction *, 4> Outputs;
  llvm::SmallSetVector<llvm::Value *, 8> Inputs;
  // One of the invokes, all alike, by which an exception leaves for a pad of the same function.
  llvm::InvokeInst *Unwinding = nullptr;
  bool MayThrow = false;

  llvm::BasicBlock *entry() const { return Blocks.front(); }
  llvm::Function &function() const { return *Before->getParent(); }
  bool defines(const llvm::Value *V) const;
};

// The instructions that use `Local`, looking through address arithmetic.
llvm::SmallVector<llvm::Instruction *, 8> usersOfLocal(llvm::AllocaInst &Local);

// Fills `Private` with the locals whose lifetime begins in the piece and covers all their uses.
void findPrivateLocals(Piece &Code, const llvm::DominatorTree &Dominators);

Obstacle findBoundary(Piece &Code, const llvm::DominatorTree &Dominators,
                      llvm::function_ref<bool(llvm::Instruction &)> MayThrow);

// The copy takes the inputs and then `Extra`. It returns a struct: the index of the target, then
// the outputs.
llvm::Function *copyToFunction(const Piece &Code, llvm::ArrayRef<llvm::Type *> Extra,
                               const llvm::Twine &Suffix);

// The index that a copy returns when it has done nothing, so that the piece itself must run.
constexpr int Refused = -1;
llvm::Constant *refusal(const llvm::Function &Copy);

// Ends the builder's block with a call of `Copy` and a jump to the target that it names, or to
// `OnRefusal` if that is given and it refuses.
llvm::CallBase *callCopy(const Piece &Code, llvm::IRBuilder<> &Builder, llvm::Function &Copy,
                         llvm::ArrayRef<llvm::Value *> Extra, llvm::BasicBlock *OnRefusal);

} // namespace earth
