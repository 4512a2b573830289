// Runs the stages as a pipeline, and names what they find.
#pragma once

#include "query_index.h"

#include <compare>

namespace dna {

inline constexpr int32_t default_min_score = 25;

struct search_result {
  // In no order, and once for each seed in them.
  std::vector<alignment> alignments;
  earth::pipelines::outcome run;
};

search_result search(const stages &bodies, const earth::pipelines::run_options &options);

// Records are numbered from 0. A start is the lowest position on the record as written, from 1.
struct hit {
  uint32_t query_record, database_record, database_start, query_start;
  char strand;
  uint32_t length;
  int32_t score;

  auto operator<=>(const hit &) const = default;
};

// Sorted, and each once.
std::vector<hit> hits_of(std::span<const alignment> alignments, const sequences &query,
                         const sequences &database);

} // namespace dna
