// A DNA search after Altschul and others, "Basic Local Alignment Search Tool", in four stages as
// Plano and Buhler run it. A *word* is 8 bases. A *seed* is an exact match of at least 11, so it
// holds a word that starts on a byte of the packed database, and the input is those bytes' indices.
//
//   1. find_word      Keeps the words that the query has.
//   2. list_places    Gives an item for each place where it has them.
//   3. check_flanks   Keeps those that 3 more bases make a seed.
//   4. extend_seed    Extends each seed without gaps, and keeps those that score enough.
//
// The time is linear in the database, the pairs of equal words, and the extensions' lengths. Each
// stage's `apply` gives its outputs to any callable, so that the stages can also be nested.
#pragma once

#include "sequences.h"

#include <earth/pipeline.h>

#include <bit>

namespace dna {

using earth::gpu_memory;
using earth::pipelines::emitter;
using earth::pipelines::vector_input;
using earth::pipelines::vector_output;

inline constexpr uint32_t word_bases = 8, seed_bases = 11, word_count = 1 << 2 * word_bases;
// A match scores 1. An extension ends when it is more than `most_drop` below its best.
inline constexpr int32_t mismatch_cost = 3, most_drop = 10;
static_assert(record_gap * mismatch_cost > most_drop);

// A *tag* has an entry of the query's index in its low bits, and above them the 3 bases before a
// word and the 3 after it. That keeps an item to two columns.
inline constexpr uint32_t entry_bits = 20, entry_mask = (1 << entry_bits) - 1;
inline constexpr uint32_t left_flank_mask = 0x3fU << entry_bits,
                          right_flank_mask = left_flank_mask << 6;

// Of the 16 bases that start 4 before a word. The word is also its first entry.
EARTH_HOST_DEVICE inline uint32_t word_in(uint32_t bases) { return bases >> 8 & (word_count - 1); }
EARTH_HOST_DEVICE inline uint32_t flanks_in(uint32_t bases) {
  return (bases << 18 & left_flank_mask) | (bases << 2 & right_flank_mask);
}

struct candidate {
  uint32_t byte; // Of the database, where the word starts.
  uint32_t tag;
};

// A word of the query, with the 16 bases on each side.
struct query_place {
  uint32_t position, before, after;
};

// Its positions are in the database, and in the query followed by its reverse complement.
struct alignment {
  uint32_t database_first, query_first, length;
  int32_t score;
};

// Values that a stage reads. They are not copied to a GPU again if they are already there.
template <class Value> struct table {
  table(const std::vector<Value> &values) : data(values.data()), size(values.size()) {}

  EARTH_HOST_DEVICE const Value &operator[](size_t index) const { return data[index]; }

  table on_gpu(gpu_memory &memory) const {
    table moved = *this;
    if (!std::exchange(moved.is_on_gpu, true))
      moved.data = memory.copy_of(std::span(data, size));
    return moved;
  }

  const Value *data;
  size_t size;
  bool is_on_gpu = false;
};

EARTH_HOST_DEVICE inline uint32_t sixteen_bases(const table<uint8_t> &packed, uint32_t byte) {
  uint32_t bases = 0;
  __builtin_memcpy(&bases, packed.data + byte, sizeof bases);
  return bases;
}

struct base_tables {
  table<uint8_t> packed, unknown;

  EARTH_HOST_DEVICE uint32_t operator[](uint32_t position) const {
    return (unknown[position / 8] >> position % 8 & 1) != 0
               ? unknown_base
               : packed[position / bases_in_byte] >> position % bases_in_byte * 2 & 3;
  }

  base_tables on_gpu(gpu_memory &memory) const {
    return {packed.on_gpu(memory), unknown.on_gpu(memory)};
  }
};

// A *sieve* tests the words at two adjacent bytes with one load, and may pass a word wrongly. Of
// their 12 bases, the middle 6 choose a row. Each half of the row has two bits for each word that
// fits, chosen by its other 3 bases.
inline constexpr uint32_t sieve_rows = 1 << 12;

struct find_word {
  table<uint8_t> database;
  table<uint32_t> has_word; // A bitmap.
  // For the vector body.
  table<uint32_t> sieve;
  uint32_t distinct_words;

  template <class Next> EARTH_HOST_DEVICE void apply(uint32_t index, Next next) const {
    const uint32_t byte = index + front_margin, bases = sixteen_bases(database, byte - 1),
                   word = word_in(bases);
    if ((has_word[word / 32] >> word % 32 & 1) != 0)
      next(candidate{byte, flanks_in(bases) | word});
  }

  EARTH_HOST_DEVICE void operator()(uint32_t index, emitter<candidate> &out) const {
    apply(index, [&](candidate found) { out.push(found); });
  }

  void on_vectors(vector_input<uint32_t> in, vector_output<candidate> &out) const;

  find_word on_gpu(gpu_memory &memory) const {
    return {database.on_gpu(memory), has_word.on_gpu(memory), sieve, distinct_words};
  }
};

// In its outputs, the flanks are 0 where the query's and the database's agree.
struct list_places {
  // For each entry, a tag with the query's flanks and the word's next entry, or 0.
  table<uint32_t> links;

  template <class Next> EARTH_HOST_DEVICE void apply(candidate found, Next next) const {
    uint32_t entry = found.tag & entry_mask;
    do {
      const uint32_t link = links[entry];
      next(candidate{found.byte, ((found.tag ^ link) & ~entry_mask) | entry});
      entry = link & entry_mask;
    } while (entry != 0);
  }

  EARTH_HOST_DEVICE void operator()(candidate found, emitter<candidate> &out) const {
    apply(found, [&](candidate placed) { out.push(placed); });
  }

  void on_vectors(vector_input<candidate> in, vector_output<candidate> &out) const;

  list_places on_gpu(gpu_memory &memory) const { return {links.on_gpu(memory)}; }
};

struct check_flanks {
  // The four places where 3 bases in a row can start among the 6.
  static constexpr uint32_t run_starts = 0x55U << entry_bits;

  template <class Next> EARTH_HOST_DEVICE void apply(candidate placed, Next next) const {
    const uint32_t differs = placed.tag | placed.tag >> 1;
    if (((differs | differs >> 2 | differs >> 4) & run_starts) != run_starts)
      next(placed);
  }

  EARTH_HOST_DEVICE void operator()(candidate placed, emitter<candidate> &out) const {
    apply(placed, [&](candidate seed) { out.push(seed); });
  }

  void on_vectors(vector_input<candidate> in, vector_output<candidate> &out) const;
};

struct extend_seed {
  base_tables database, query;
  table<query_place> places; // For each entry.
  int32_t min_score;

  template <class Next> EARTH_HOST_DEVICE void apply(candidate seed, Next next) const {
    const query_place &place = places[seed.tag & entry_mask];
    if (may_score_enough(seed.byte, place)) [[unlikely]]
      if (const alignment found = align(seed.byte * bases_in_byte, place.position);
          found.length > 0 && found.score >= min_score)
        next(found);
  }

  EARTH_HOST_DEVICE void operator()(candidate seed, emitter<alignment> &out) const {
    apply(seed, [&](const alignment &found) { out.push(found); });
  }

  void on_vectors(vector_input<candidate> in, vector_output<alignment> &out) const;

  extend_seed on_gpu(gpu_memory &memory) const {
    return {database.on_gpu(memory), query.on_gpu(memory), places.on_gpu(memory), min_score};
  }

private:
  struct reach {
    uint32_t length;
    int32_t score;
  };

  // Nearly all seeds are chance. With few matches among the next 16 bases, an extension ends within
  // them, and gains no more than those matches. Unknown bases can only make the count too high.
  EARTH_HOST_DEVICE bool may_score_enough(uint32_t byte, const query_place &place) const {
    constexpr int32_t fewest_to_go_on =
        (16 * mismatch_cost - most_drop + mismatch_cost) / (mismatch_cost + 1);
    const int32_t left = matches_of(sixteen_bases(database.packed, byte - 4), place.before),
                  right = matches_of(sixteen_bases(database.packed, byte + 2), place.after);
    return left >= fewest_to_go_on || right >= fewest_to_go_on ||
           int32_t{word_bases} + left + right >= min_score;
  }

  // Its length is 0 unless the word is the first of a seed. Out of line, it leaves a CPU's
  // registers to its caller's loop; on a GPU, each thread would have to copy the body to memory.
#ifndef __CUDACC__
  __attribute__((noinline))
#endif
  EARTH_HOST_DEVICE alignment
  align(uint32_t in_database, uint32_t in_query) const {
    if (!is_first_word_of_seed(in_database, in_query))
      return {};
    const reach left = extend(in_database - 1, in_query - 1, -1),
                right = extend(in_database, in_query, 1);
    return {in_database - left.length, in_query - left.length, left.length + right.length,
            left.score + right.score};
  }

  EARTH_HOST_DEVICE static int32_t matches_of(uint32_t some, uint32_t others) {
    const uint32_t differs = some ^ others, matches = ~(differs | differs >> 1) & 0x55555555;
#ifdef __CUDA_ARCH__
    return __popc(matches);
#else
    return std::popcount(matches);
#endif
  }

  EARTH_HOST_DEVICE bool is_match(uint32_t in_database, uint32_t in_query) const {
    const uint32_t base = database[in_database];
    return base != unknown_base && base == query[in_query];
  }

  // The earlier stages took unknown bases for known ones, and pass a long seed once for each byte.
  EARTH_HOST_DEVICE bool is_first_word_of_seed(uint32_t in_database, uint32_t in_query) const {
    uint32_t before = 0;
    while (is_match(in_database - before - 1, in_query - before - 1))
      if (++before == bases_in_byte)
        return false;
    for (uint32_t offset = 0; before + offset < seed_bases; ++offset)
      if (!is_match(in_database + offset, in_query + offset))
        return false;
    return true;
  }

  // The shortest stretch with the best score. A record's gap ends it at the latest.
  EARTH_HOST_DEVICE reach extend(uint32_t in_database, uint32_t in_query, int32_t step) const {
    reach best{}, now{};
    for (; best.score - now.score <= most_drop; in_database += step, in_query += step) {
      now = {now.length + 1, now.score + (is_match(in_database, in_query) ? 1 : -mismatch_cost)};
      if (now.score > best.score)
        best = now;
    }
    return best;
  }
};

struct stages {
  find_word find;
  list_places list;
  check_flanks check;
  extend_seed extend;
  uint32_t input_count;
  uint32_t most_places; // Of one word.
};

using search_pipeline =
    earth::pipelines::pipeline<find_word, list_places, check_flanks, extend_seed>;

} // namespace dna
