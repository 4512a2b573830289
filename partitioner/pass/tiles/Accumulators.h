// Moves a nest's accumulators out of registers, so that a tile can take one up halfway.
#pragma once

#include "loops/LoopShape.h"

#include "llvm/IR/ValueHandle.h"

namespace earth::tiles {

// `if (x < m) m = x` has become `m = min(m, x)`. The claim is that `Old` is what `m` holds.
struct SteadyStore {
  llvm::StoreInst *Store;
  llvm::TrackingVH<llvm::Value> Old;
  bool IsSurelyWritable;
};

// An accumulator is kept in the element that `Final` will overwrite. The claim is that `Final` is
// sure to follow, and that nothing reads the element meanwhile.
struct EarlyStore {
  llvm::StoreInst *Store;
  llvm::StoreInst *Final;
};

// An integer reduction over the whole nest. Each term is now an `atomicrmw` on `Cell`, which has
// its first value before the nest and is read after it.
struct Total {
  llvm::AllocaInst *Cell;
  Reduction Fold;
};

llvm::SmallVector<SteadyStore, 2> steadyConditionalStores(Draft &Site, const LoopShape &Shape);

// These two leave the blocks as they are.
llvm::SmallVector<Total, 1> extractTotals(Draft &Site, const LoopShape &Shape);
llvm::SmallVector<EarlyStore, 4> storeAccumulatorsEarly(Draft &Site, const LoopShape &Shape);

std::optional<llvm::AtomicRMWInst::BinOp> atomicOperator(Reduction::Operator Of);

} // namespace earth::tiles
