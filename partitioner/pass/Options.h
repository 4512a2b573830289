// What the user's flags ask of the pass.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <string>

namespace earth {

struct Options {
  bool Automatic = true;   // Also thread code that has no annotation.
  bool Kernels = true;     // Also compile loops for a GPU.
  bool Interleaves = true; // Also overlap the cache misses of iterations.
  bool Tiles = true;       // Also tile nests of loops.
  bool Checks = false;     // Make no threads, and report false annotations at run time.
  bool Report = false;
  std::string Growth = "5"; // Of a large file, in percent, or "unlimited".
  std::string TileSize = "auto";
  std::string DumpDirectory;
  std::string Machine = "host";

  // What clang's flags ask of diagnostics. Only the linker needs telling.
  bool InLinker = false;
  bool Remarks = false;
  bool MissedRemarks = false;
  std::string Warnings = "on"; // Or "off" or "error".

  // A line of `-earth-NAME=VALUE` for each option, which is how they travel to the linker.
  std::string toText() const;
  // Sets the options that the text names.
  void read(llvm::StringRef Text);
};

} // namespace earth
