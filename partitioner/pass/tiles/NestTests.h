// What a nest's draft works out before it lets tiles run.
#pragma once

#include "tiles/Statements.h"

namespace earth::tiles {

struct NestTests {
  std::vector<llvm::Value *> Parameters; // In 64 bits.
  llvm::Value *Holds = nullptr;          // The model's assumptions.
  llvm::Value *Extents = nullptr;        // An array of earth_extent.
  uint64_t ExtentCount = 0;
};

NestTests emitTests(llvm::Instruction &Start, const NestModel &Model);

} // namespace earth::tiles
