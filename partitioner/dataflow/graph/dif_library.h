// The graphs of a DIF file, and how they inherit from one another.
#pragma once

#include "dataflow/graph/assembly.h"
#include "dataflow/graph/dif_syntax.h"

#include <map>

namespace earth::dataflow::dif {

class library {
public:
  library(const input_file &file, const std::vector<definition> &definitions);

  // The graph that is called `wanted`, or if that is empty the last that no other uses.
  [[nodiscard]] const name &choose(const std::string &wanted) const;

  // The graph with all that it inherits, and no base. Its own assignments and refinements stand in
  // the place of those that they replace.
  const definition &resolve(const name &id, std::size_t depth = 0);

private:
  const input_file &file_;
  const std::vector<definition> &definitions_;
  std::map<std::string, const definition *> written_;
  std::map<std::string, definition> merged_;
  size_guard guard_;
};

} // namespace earth::dataflow::dif
