// All that differs between the versions of LLVM that the pass is built against, 19 and 22.
#pragma once

#include "llvm/Analysis/CaptureTracking.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Intrinsics.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/TargetParser/Triple.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

#if LLVM_VERSION_MAJOR >= 22
#define EARTH_PASS_PLUGIN_HEADER "llvm/Plugins/PassPlugin.h"
#else
#define EARTH_PASS_PLUGIN_HEADER "llvm/Passes/PassPlugin.h"
#endif

namespace earth {

// Lifetime markers have a size before the pointer in 19.
inline llvm::Value *markedPointer(const llvm::Instruction &Marker) {
  const auto &Call = llvm::cast<llvm::CallBase>(Marker);
  return Call.getArgOperand(Call.arg_size() - 1);
}

// The form of `moveBefore` that both versions have.
inline void moveBefore(llvm::Instruction &I, llvm::Instruction &Place) {
  I.moveBefore(*Place.getParent(), Place.getIterator());
}

#if LLVM_VERSION_MAJOR >= 22

constexpr llvm::Attribute::AttrKind CaptureAttribute = llvm::Attribute::Captures;

inline llvm::Attribute noCapture(llvm::LLVMContext &Context) {
  return llvm::Attribute::getWithCaptureInfo(Context, llvm::CaptureInfo::none());
}

inline bool mayBeCaptured(const llvm::Value *Pointer, bool ByReturning = false) {
  return llvm::PointerMayBeCaptured(Pointer, ByReturning);
}

inline bool mayBeCapturedBefore(const llvm::Value *Pointer, const llvm::Instruction *I,
                                const llvm::DominatorTree &Dominators) {
  return llvm::PointerMayBeCapturedBefore(Pointer, false, I, &Dominators);
}

struct CaptureWatcher : llvm::CaptureTracker {
  virtual bool endsSearch(const llvm::Use &Capturing) = 0;
  Action captured(const llvm::Use *U, llvm::UseCaptureInfo) final {
    return endsSearch(*U) ? Stop : Continue;
  }
};

struct ScevExpander : llvm::SCEVExpander {
  ScevExpander(llvm::ScalarEvolution &Evolution, const char *Name)
      : SCEVExpander(Evolution, Name) {}
};

inline std::optional<int64_t> valueOf(const llvm::InstructionCost &Cost) {
  return Cost.isValid() ? std::optional(Cost.getValue()) : std::nullopt;
}

inline llvm::BasicBlock::iterator loopPosition(llvm::Instruction &I) { return I.getIterator(); }
inline llvm::Function *declareIntrinsic(llvm::Module &M, llvm::Intrinsic::ID Id,
                                        llvm::ArrayRef<llvm::Type *> Types) {
  return llvm::Intrinsic::getOrInsertDeclaration(&M, Id, Types);
}

inline llvm::Triple targetNamed(llvm::StringRef Name) { return llvm::Triple(Name); }
using llvm::sys::path::make_absolute;

#else

constexpr llvm::Attribute::AttrKind CaptureAttribute = llvm::Attribute::NoCapture;

inline llvm::Attribute noCapture(llvm::LLVMContext &Context) {
  return llvm::Attribute::get(Context, CaptureAttribute);
}

inline bool mayBeCaptured(const llvm::Value *Pointer, bool ByReturning = false) {
  return llvm::PointerMayBeCaptured(Pointer, ByReturning, /*StoreCaptures=*/true);
}

inline bool mayBeCapturedBefore(const llvm::Value *Pointer, const llvm::Instruction *I,
                                const llvm::DominatorTree &Dominators) {
  return llvm::PointerMayBeCapturedBefore(Pointer, false, /*StoreCaptures=*/true, I, &Dominators);
}

struct CaptureWatcher : llvm::CaptureTracker {
  virtual bool endsSearch(const llvm::Use &Capturing) = 0;
  bool captured(const llvm::Use *U) final { return endsSearch(*U); }
};

struct ScevExpander : llvm::SCEVExpander {
  ScevExpander(llvm::ScalarEvolution &Evolution, const char *Name)
      : SCEVExpander(Evolution, Evolution.getDataLayout(), Name) {}
};

inline std::optional<int64_t> valueOf(const llvm::InstructionCost &Cost) { return Cost.getValue(); }

inline llvm::Instruction *loopPosition(llvm::Instruction &I) { return &I; }
inline llvm::Function *declareIntrinsic(llvm::Module &M, llvm::Intrinsic::ID Id,
                                        llvm::ArrayRef<llvm::Type *> Types) {
  return llvm::Intrinsic::getDeclaration(&M, Id, Types);
}

inline std::string targetNamed(llvm::StringRef Name) { return Name.str(); }
using llvm::sys::fs::make_absolute;

#endif

} // namespace earth
