// How annotations are recorded in the IR while the optimiser runs.
//
// A marked statement becomes a *helper*: an internal function that is not inlined until threading
// is over. That keeps its bounds, its locals and its exception handling apart from the code around.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>

namespace llvm {
class Function;
class Instruction;
class Loop;
class Module;
class PHINode;
} // namespace llvm

namespace earth {

enum class Statement { Forall, Parallel, Task, Ordered };

// The name that the user writes, such as "earth_forall".
llvm::StringRef spelling(Statement Kind);

// Turns `annotate` attributes into function attributes, and keeps remote and serial functions from
// being inlined. Also tells the optimiser that earth_pread does not keep its buffer's address.
bool readFunctionAnnotations(llvm::Module &M);
// Also for a function of our own that runs on the SU's pool.
void markRemote(llvm::Function &F);
bool isRemote(const llvm::Function &F);
void markSerial(llvm::Function &F);
bool isSerial(const llvm::Function &F);
bool isPure(const llvm::Function &F);
// A call of earth_pread. It waits as a remote call does, but frees its EU by itself.
bool isFileRead(const llvm::Instruction &I);

// `Place` is the annotation's "file:line", which is known with no debug information.
void markHelper(llvm::Function &F, std::optional<Statement> Kind, llvm::StringRef Place);
bool isHelper(const llvm::Function &F);
bool isHelper(const llvm::Function &F, Statement Kind);
llvm::StringRef helperPlace(const llvm::Function &F);
// The helper of that kind which `I` calls, if it does.
llvm::Function *calledHelper(const llvm::Instruction &I, Statement Kind);

// A call of a body proves nothing about the loop around it, as the loop that was annotated may have
// been optimised away. So the loop is marked too.
void markForallLoop(llvm::Loop &L, llvm::StringRef Place);
bool isForallLoop(const llvm::Loop &L, const llvm::Function &Body);

// A point in an earth_parallel block by which its tasks must have ended.
void insertJoinMark(llvm::Instruction &Before);
bool isJoinMark(const llvm::Instruction &I);
void removeJoinMarks(llvm::Module &M);

// Replaces a phi of a landing pad with a local, which is stored before each call that unwinds
// there.
void demoteHandlerValue(llvm::PHINode &Phi);
bool isHandlerValue(const llvm::Instruction &Local);

// Functions that the pass has made or finished with, which a second run leaves alone.
void markFinished(llvm::Function &F);
bool isFinished(const llvm::Function &F);

// Threads' code and threaded clones, once a recursion passes its budget through them.
void markTakesBudget(llvm::Function &F);
bool takesBudget(const llvm::Function &F);

// A copy that is called as the user's function would be, and is no part of any site.
void markStandIn(llvm::Function &F);
bool isStandIn(const llvm::Function &F);

// A copy that counts as the user's own function, and has its name in remarks.
void markAsVersionOf(llvm::Function &Version, const llvm::Function &Source);

// The symbol of the user's function that `F` is, or was made from.
llvm::StringRef originName(const llvm::Function &F);
void setOrigin(llvm::Function &Made, const llvm::Function &Source);
bool isGenerated(const llvm::Function &F);
void clearMarks(llvm::Function &F);

} // namespace earth
