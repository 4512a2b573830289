// What an instruction may do, with a summary of every function for the calls.
//
// LLVM's attributes do not serve: inline functions and templates have none, libm claims to write
// all memory, and `memory(none)` is claimed by code that depends on its OS thread.
#pragma once

#include "Obstacle.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/IR/PassManager.h"

#include <vector>

namespace llvm {
class CallBase;
class TargetLibraryInfo;
} // namespace llvm

namespace earth {

class PrivateMemory;

enum Trait : unsigned {
  MayThrow = 1U << 0,
  WritesErrno = 1U << 1,
  Waits = 1U << 2,  // Makes a remote call, calls earth_pread, or calls what reads global memory.
  Opaque = 1U << 3, // Runs code that cannot be seen, which may touch any memory.
  InputOutput = 1U << 4,  // Is known to read or write a file.
  Synchronises = 1U << 5, // Volatile, atomic, a lock or inline assembly.
  Pinned = 1U << 6,       // Depends on the OS thread that runs it.
  Exits = 1U << 7,
  Aborts = 1U << 8,
  UsesErrno = 1U << 9,        // Names errno itself.
  CommutingAtomic = 1U << 10, // An atomic load, or an update whose order leaves no trace.
  HiddenState = 1U << 11,     // As rand() has.
  UsesMalloc = 1U << 12,
  UsesNew = 1U << 13,
  GivesUp = 1U << 14,       // Hopeful code does, in place of failing.
  InOrder = 1U << 15,       // Has a statement under earth_ordered.
  Ends = 1U << 16,          // May end the program, once earth_before_end has given it its turn.
  EndsItsOwnWay = 1U << 17, // And not by std::terminate, which is the same wherever it is called.
  TouchesGlobal = 1U << 18  // Touches or allocates global memory.
};

// What no automatic thread may do, and what no annotation can make safe.
constexpr unsigned NeedsOrder = InputOutput | Synchronises | Pinned | Exits | HiddenState | InOrder;
constexpr unsigned NeedsAnnotation =
    MayThrow | Opaque | Aborts | UsesErrno | CommutingAtomic | Ends;
constexpr unsigned Obstacles = NeedsOrder | NeedsAnnotation;

struct ByteRange {
  int64_t Begin = 0;
  int64_t End = 0;
  bool operator==(const ByteRange &) const = default;
};

struct Access {
  // Null for memory that is reached through other pointers.
  llvm::Value *Pointer = nullptr;
  // From `Pointer`: these bytes, or else `Length` bytes, or else anywhere in its object.
  std::optional<ByteRange> Bytes;
  llvm::Value *Length = nullptr;
  llvm::MDNode *Type = nullptr; // The TBAA tag.
  bool Writes = false;
  bool Guessed = false; // Only known to be an argument of opaque code.
  llvm::Instruction *At = nullptr;
  bool IsGlobal = false;
};

struct Effects {
  unsigned Traits = 0;
  llvm::SmallVector<Access, 2> Accesses;
};

class Summaries {
public:
  // Functions that are made or changed later keep the summary that they have now, or are opaque.
  Summaries(llvm::Module &M, llvm::FunctionAnalysisManager &Analyses);

  Effects effectsOf(llvm::Instruction &I) const;
  // Its pointers are parameters, globals or null.
  const Effects &effectsOfBody(const llvm::Function &F) const {
    return ByFunction.find(&F)->second.Of;
  }
  unsigned traitsOf(llvm::Instruction &I) const { return effectsOf(I).Traits; }
  bool mayThrow(llvm::Instruction &I) const { return (traitsOf(I) & MayThrow) != 0; }
  bool isRecursive(const llvm::Function &F) const;
  // The function that `I` calls, if the call's effects are those of its body.
  llvm::Function *summarisedCallee(const llvm::Instruction &I) const;

  // Whether the callee may touch the global by its name.
  bool names(const llvm::Instruction &Call, const llvm::Value &Global) const;

  // The traits that `I` would have in hopeful code.
  unsigned hopefulTraitsOf(llvm::Instruction &I) const;
  // Whether a hopeful copy would differ from the function.
  bool mayFail(const llvm::Function &F) const;
  // Whether it would, and nothing else keeps it out of threads.
  bool isWorthHoping(const llvm::Function &F) const;

  // The call graph's strongly connected components, callers first.
  const std::vector<std::vector<llvm::Function *>> &groups() const { return Groups; }
  llvm::SmallVector<llvm::Function *, 2> groupOf(const llvm::Function &F) const;

  // For functions made since. They call one another, and others that have summaries.
  void summariseGroup(llvm::ArrayRef<llvm::Function *> Group, bool Recursive);
  void forget(const llvm::Function &F) { ByFunction.erase(&F); }

private:
  struct Summary {
    Effects Of;
    unsigned HopefulTraits = 0;
    bool Recursive = false;
    llvm::SmallVector<llvm::Function *, 2> Group;
  };

  bool addTraits(llvm::Function &F);
  bool addAccesses(llvm::Function &F, PrivateMemory &Private, bool Widen);
  Effects effectsOfCall(llvm::CallBase &Call) const;
  Effects effectsOfVouchedCall(llvm::CallBase &Call, const Summary *Body) const;
  Effects effectsOfSort(llvm::CallBase &Call, const Summary &Comparison) const;

  llvm::FunctionAnalysisManager &Analyses;
  llvm::DenseMap<const llvm::Function *, Summary> ByFunction;
  std::vector<std::vector<llvm::Function *>> Groups;
};

// Takes the address of a thread-local variable, which a site can do before its threads start.
bool isThreadLocalAddress(const llvm::Instruction &I);

} // namespace earth
