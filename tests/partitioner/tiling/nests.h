// Nests in isl's notation.
#pragma once

#include "tiling/natural_hyperplanes.h"
#include "tiling/tiling.h"

#include <gmock/gmock.h>

namespace earth::tiling {

class nest_test : public testing::Test {
protected:
  struct statement_text {
    std::string instance; // Such as "S[i, j]".
    std::string constraints;
    std::vector<int> path;
    std::string write;
    std::vector<std::string> reads;
    int update = 0;
  };

  nest make_nest(const std::vector<statement_text> &texts) const {
    nest made{isl::set(session_.context(), "[N] -> { : N >= 0 }"), {}};
    for (const statement_text &text : texts) {
      statement &added = made.statements.emplace_back(
          statement{isl::set(session_.context(),
                             "[N] -> { " + text.instance + " : " + text.constraints + " }"),
                    text.path});
      const auto touch = [&](const std::string &element) {
        const isl::multi_aff subscripts(session_.context(),
                                        "[N] -> { " + text.instance + " -> " + element + " }");
        return access{.elements = subscripts.as_map().intersect_domain(added.domain),
                      .subscripts = subscripts};
      };
      added.accesses.push_back(touch(text.write));
      added.accesses.back().writes = true;
      added.accesses.back().update = text.update;
      for (const std::string &read : text.reads)
        added.accesses.push_back(touch(read));
    }
    return made;
  }

private:
  isl_session session_{0};
};

} // namespace earth::tiling
