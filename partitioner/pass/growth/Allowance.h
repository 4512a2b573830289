// Which sites of a large file have room for threads that nothing has asked for.
#pragma once

#include "Obstacle.h"
#include "annotations/Annotations.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringSet.h"

namespace earth {

// A loop is named by its header, a region by its first instruction, and a recursion by the first
// function of its group.
struct Allowance {
  struct Verdict {
    Obstacle Why;
    bool HasKernel = false;
    bool HasTiles = false;
  };

  static Reason noRoom() { return {"NoRoom", "this file is large, and has no room left for it"}; }

  bool limits(const llvm::Function &F) const { return Limited.contains(originName(F)); }

  Obstacle whyNoThreads(const llvm::Function &In, const llvm::Value &Site) const {
    if (!limits(In))
      return std::nullopt;
    const auto Found = BySite.find(&Site);
    return Found == BySite.end() ? noRoom() : Found->second.Why;
  }
  bool allowsKernel(const llvm::Function &In, const llvm::Value &Header) const {
    return !limits(In) || BySite.lookup(&Header).HasKernel;
  }
  bool allowsTiles(const llvm::Function &In, const llvm::Value &Header) const {
    return !limits(In) || BySite.lookup(&Header).HasTiles;
  }
  bool allowsRegionsIn(const llvm::Function &F) const {
    return !limits(F) || WithRegions.contains(&F);
  }

  llvm::StringSet<> Limited; // By name, which their copies share.
  llvm::DenseMap<const llvm::Value *, Verdict> BySite;
  llvm::DenseSet<const llvm::Function *> WithRegions;
};

} // namespace earth
