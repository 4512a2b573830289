// Connects a finished draft to the runtime and to the user's function.
#pragma once

#include "copy/Draft.h"
#include "emit/RuntimeAbi.h"

namespace earth {

// Starts the plan's threads and waits for them, unless the launch is polled.
llvm::CallInst *emitLaunch(llvm::IRBuilder<> &Builder, const SitePlan &Plan, Launch How,
                           llvm::Value *Count, llvm::Value *Frame);

// What a site has to do with devices.
struct SiteKernel {
  llvm::Constant *Launchable = nullptr; // The earth_kernel, if there is one.
  std::vector<Access> HostAccesses;     // Those that the draft makes itself.
  // With no kernel: it is a region, or a loop that will probably fail its tests. So kernels in its
  // sequential code are better left to run as they are.
  bool MayGiveWay = true;
};

// In the user's function, if it is cheap enough for every visit to work out. Otherwise null.
llvm::Value *expandTripCount(llvm::Loop &L, llvm::Instruction &At, const Toolkit &Tools);

// Calls the draft before its piece, which then runs only if the guard or the draft says no.
// `Weight` is the trip count if the user's function knows it, or else null.
void enterSite(Draft &Site, const SitePlan &Plan, Launch How, llvm::Value *Weight,
               const SiteKernel &Kernel = {});

// A call that enterSite has made behind a guard.
struct GuardedCall {
  llvm::CallBase *Call;
  llvm::BranchInst *Guard;
  bool HasKernel;
  bool MayGiveWay;
  bool IsTiled;

  // It dominates the piece, and nothing else.
  llvm::BasicBlock *sequential() const { return Guard->getSuccessor(1); }
  // At first a null pointer.
  llvm::Use &stay() const { return Call->getArgOperandUse(Call->arg_size() - 2); }
};

std::optional<GuardedCall> asGuardedCall(llvm::Instruction &I);

} // namespace earth
