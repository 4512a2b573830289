// isl's errors are exceptions, so a nest that cannot be modelled ends its attempt in the same way.
// TileNest.cpp catches both. Neither may be thrown from code that LLVM calls.
#pragma once

#include "Obstacle.h"

namespace earth::tiles {

struct Declined : std::exception {
  explicit Declined(Reason Why) : Why(std::move(Why)) {}
  Reason Why;
};

[[noreturn]] inline void decline(llvm::StringRef Name, std::string Text) {
  throw Declined({Name, std::move(Text)});
}

} // namespace earth::tiles
