// What the stages that thread a module consult.
#pragma once

#include "Reporter.h"
#include "analysis/Costs.h"
#include "analysis/Effects.h"
#include "failures/Hopeful.h"
#include "graph/machine.h"
#include "growth/Allowance.h"

#include "llvm/IR/PassManager.h"

namespace earth {

struct Toolkit {
  llvm::FunctionAnalysisManager &Analyses;
  const Summaries &Summary;
  HopefulCode &Hopeful;
  CostModel &Costs;
  const machine &Target;
  Reporter &Report;
  const Allowance &Room;
  bool Automatic;
  bool Kernels;
  bool Interleaves;
  bool Tiles;
  long TileSize; // 0 leaves it to the cache.

  template <typename Analysis> typename Analysis::Result &get(llvm::Function &F) const {
    return Analyses.getResult<Analysis>(F);
  }
  void changed(llvm::Function &F) const { Analyses.invalidate(F, llvm::PreservedAnalyses::none()); }
};

} // namespace earth
