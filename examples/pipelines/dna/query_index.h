// Where each word is on the two strands of a query.
#pragma once

#include "stages.h"

namespace dna {

// An entry must fit in a tag, and a position in 32 bits.
inline constexpr uint32_t most_query_bases = 490'000, most_database_bases = 4'000'000'000;
static_assert(word_count + 2 * most_query_bases <= entry_mask);

class query_index {
public:
  explicit query_index(const sequences &query);

  // They point into this and the database.
  [[nodiscard]] stages stages_for(const sequences &database, int32_t min_score) const;

private:
  // The query, margins and all, and then its reverse complement.
  sequences strands_;
  std::vector<uint32_t> has_word_, sieve_, links_;
  std::vector<query_place> places_;
  uint32_t distinct_words_ = 0, most_places_ = 1;
};

} // namespace dna
