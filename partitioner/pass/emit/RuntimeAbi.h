// <earth/abi.h> as IR: its entry points, and the constants and variables of one site.
#pragma once

#include "SourcePlace.h"

#include "llvm/IR/IRBuilder.h"

namespace earth {

// How a site starts its threads.
enum class Launch {
  Guarded,  // From ordinary code, if the runtime agrees that it pays.
  Budgeted, // From a threaded clone, at once, while its budget lasts.
  Polled    // From a threaded clone, only when an EU runs short.
};

enum class EntryPoint {
  SiteOpen,
  SiteRefuse,
  SiteRun,
  SiteTry,
  GiveUp,
  BeforeEnd,
  LogAdvance,
  TakeTurn,
  PassTurn,
  ScratchTake,
  ScratchDrop,
  Split,
  Poll,
  ScopeJoin,
  ScopeAbandon,
  BlockingCall,
  ReadErrno,
  RunLanes,
  KernelOpen,
  KernelRun,
  StayTouch,
  StayEnd,
  TilesOpen,
  TilesRun,
  NameTile,
  GlobalLoad,
  GlobalStore,
  GlobalMove,
  GlobalFill,
  GlobalExchange,
  GlobalAdd,
  GlobalExpose,
  GlobalGather,
  GlobalShouldMigrate,
  GlobalLoopRun
};

llvm::FunctionCallee entryPoint(llvm::Module &M, EntryPoint Which);
llvm::CallInst *callRuntime(llvm::IRBuilder<> &Builder, EntryPoint Which,
                            llvm::ArrayRef<llvm::Value *> Arguments);
llvm::Value *pollCountdown(llvm::IRBuilder<> &Builder);

// Private globals, named after the user's function.
llvm::GlobalVariable *defineConstant(llvm::Function &Owner, llvm::Constant *Value,
                                     const llvm::Twine &Suffix);
llvm::GlobalVariable *defineVariable(llvm::Function &Owner, llvm::Type *Of,
                                     const llvm::Twine &Suffix);

// A mark stands in errno while a thread runs, so reads of it must ask the runtime.
void redirectErrnoReads(llvm::Function &Thread);

// Code that belongs to a site that is already threaded: its guard, a call of the runtime, or a call
// that passes on a scope and a budget. It stays in the thread that it is in.
bool isSiteCode(const llvm::Instruction &I);

// Threads and threaded clones all end their parameters with these two.
llvm::Argument *parentScope(llvm::Function &F);
llvm::Argument *budget(llvm::Function &F);
llvm::FunctionType *stepType(llvm::LLVMContext &Context);

struct StepDescription {
  llvm::Function *Run = nullptr;
  uint32_t Kind = 0;
  uint32_t Thread = 0;
  llvm::SmallVector<uint32_t, 2> Signals;
  const llvm::DILocation *Location = nullptr;
};

struct LoopDescription {
  llvm::Function *Run = nullptr;
  llvm::Function *Reset = nullptr;
  llvm::Function *Fold = nullptr;
  llvm::Function *Issue = nullptr;
  bool IsOrdered = false;
  llvm::Function *Replay = nullptr;
  uint64_t PartialSize = 0;
  uint64_t StateSize = 0;
  uint64_t FewestIterations = 0;
};

struct TileDescription {
  llvm::Function *Run = nullptr;
  llvm::Function *ListTiles = nullptr;
  llvm::Function *ListSuccessors = nullptr;
  uint64_t Levels = 0;
  uint64_t Cycles = 0;
  uint64_t GainAlone = 0;
};

class SitePlan {
public:
  struct Head {
    llvm::Function *Owner;
    // For a region, of the steps that have no location.
    SourcePlace Place;
    // What its threads' code is: `Guarded` if it passes no budget on.
    Launch Threads;
    unsigned Traits; // Of its threads.
    bool HasCredit;
    bool IsAnnotated;
    uint64_t LightestWait = 0; // A site that waits is left alone by visits of less weight.
  };

  SitePlan(const Head &Of, llvm::ArrayRef<StepDescription> Steps);
  SitePlan(const Head &Of, const LoopDescription &Loop);
  SitePlan(const Head &Of, const TileDescription &Tiles);

  // For a loop, before its guard is emitted.
  void addInterleaved(llvm::Function &Interleaved);

  llvm::Constant *plan() const { return Plan; }
  bool waits() const { return Waits; }
  bool isTiled() const { return IsTiled; }
  // The address of this OS thread's credit, or a null pointer.
  llvm::Value *credit(llvm::IRBuilder<> &Builder) const;
  // Whether a visit of this weight should ask the runtime. Null if every visit should.
  llvm::Value *emitGuard(llvm::IRBuilder<> &Builder, llvm::Value *Weight) const;

private:
  void define(const Head &Of, uint32_t Flags, llvm::ArrayRef<SourcePlace> Places,
              llvm::ArrayRef<llvm::Constant *> Rest);

  llvm::GlobalVariable *Plan = nullptr;
  llvm::GlobalVariable *Site = nullptr;
  llvm::GlobalVariable *Credit = nullptr;
  bool Waits = false;
  uint64_t LightestWait = 0;
  bool IsTiled = false;
};

} // namespace earth
