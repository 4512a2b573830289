// A word's first entry has the word's own number, so that most look-ups are one load. Its others
// lie side by side after all the first ones. The time is linear in the query.
#include "query_index.h"

namespace dna {
namespace {

sequences both_strands(const sequences &query) {
  const base_tables bases{query.packed, query.unknown};
  sequences strands = query;
  for (uint32_t position = query.size(); position-- > 0;)
    strands.append(bases[position] == unknown_base ? unknown_base : 3 - bases[position]);
  strands.finish();
  return strands;
}

uint32_t sixteen_bases_from(const sequences &strands, uint32_t position) {
  uint64_t bases = 0;
  std::memcpy(&bases, &strands.packed[position / bases_in_byte], sizeof bases);
  return static_cast<uint32_t>(bases >> position % bases_in_byte * 2);
}

// Calls `visit` with the position of each word that has no unknown base, and the bases around it.
template <class Visit> void for_each_word(const sequences &strands, Visit visit) {
  const base_tables bases{strands.packed, strands.unknown};
  for (uint32_t last = 0, known = 0; last < strands.size(); ++last) {
    known = bases[last] == unknown_base ? 0 : known + 1;
    if (const uint32_t position = last + 1 - word_bases; known >= word_bases)
      visit(position, sixteen_bases_from(strands, position - bases_in_byte));
  }
}

// As the first of two words and as the second, with any base beside it.
void add_to_sieve(uint32_t word, std::vector<uint32_t> &sieve) {
  const auto bits_for = [](uint32_t bases) { return 1U << bases % 8 | 0x100U << bases / 8; };
  for (uint32_t neighbour = 0; neighbour < 4; ++neighbour) {
    sieve[word >> 6 | neighbour << 10] |= bits_for(word % 64);
    sieve[(word << 2 | neighbour) % sieve_rows] |= bits_for(word >> 10) << 16;
  }
}

} // namespace

query_index::query_index(const sequences &query)
    : strands_(both_strands(query)), has_word_(word_count / 32), sieve_(sieve_rows) {
  std::vector<uint32_t> unplaced(word_count), next_entry(word_count);
  for_each_word(strands_, [&](uint32_t, uint32_t bases) { ++unplaced[word_in(bases)]; });
  uint32_t entries = word_count;
  for (uint32_t word = 0; word < word_count; ++word)
    if (unplaced[word] > 0) {
      has_word_[word / 32] |= 1U << word % 32;
      add_to_sieve(word, sieve_);
      ++distinct_words_;
      most_places_ = std::max(most_places_, unplaced[word]);
      entries += unplaced[word] - 1;
      next_entry[word] = entries;
    }
  if (entries > entry_mask)
    throw std::invalid_argument("a query may have " + std::to_string(most_query_bases) + " bases");

  // Each list is filled from its end.
  links_.resize(entries);
  places_.resize(entries);
  std::vector<uint32_t> follower(word_count);
  for_each_word(strands_, [&](uint32_t position, uint32_t bases) {
    const uint32_t word = word_in(bases), entry = --unplaced[word] == 0 ? word : --next_entry[word];
    links_[entry] = flanks_in(bases) | std::exchange(follower[word], entry);
    places_[entry] = {position, sixteen_bases_from(strands_, position - 16),
                      sixteen_bases_from(strands_, position + word_bases)};
  });
}

stages query_index::stages_for(const sequences &database, int32_t min_score) const {
  return {.find = {database.packed, has_word_, sieve_, distinct_words_},
          .list = {links_},
          .check = {},
          .extend = {{database.packed, database.unknown},
                     {strands_.packed, strands_.unknown},
                     places_,
                     min_score},
          .input_count = database.size() / bases_in_byte - front_margin - back_margin,
          .most_places = most_places_};
}

} // namespace dna
