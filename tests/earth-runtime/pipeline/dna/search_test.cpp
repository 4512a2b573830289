// These run on the EUs, or on the device that EARTH_DEVICE names.
#include "fasta_text.h"
#include "naive_scan.h"

#include <gmock/gmock.h>

#include <random>

namespace dna {
void PrintTo(const hit &each, std::ostream *out) {
  *out << each.query_record << ':' << each.query_start << each.strand << each.database_record << ':'
       << each.database_start << " length " << each.length << " score " << each.score;
}
} // namespace dna

namespace {

using namespace earth::pipelines;

dna::sequences packed(const records &all) {
  std::string text;
  for (const std::string &letters : all)
    text += ">record\n" + letters + "\n";
  return read_text(text);
}

// Returns the hits.
std::vector<dna::hit> expect_naive_hits(const records &queries, const records &targets,
                                        int min_score) {
  std::vector<dna::hit> expected = naive_scan(queries, targets, min_score);
  const dna::sequences query = packed(queries), database = packed(targets);
  const dna::query_index index(query);
  const auto check = [&](const std::string &how, const run_options &options) {
    const auto [alignments, run] = dna::search(index.stages_for(database, min_score), options);
    EXPECT_EQ(dna::hits_of(alignments, query, database), expected) << how;
    EXPECT_EQ(run.device != std::string_view("cpu"), earth_is_device_forced());
  };
  static const std::vector<std::string> sets = instruction_sets();
  check("scalar", {.uses_vector_bodies = false});
  if (!earth_is_device_forced())
    for (const std::string &set : sets) {
      limit_instruction_set(set);
      check(set, {});
    }
  return expected;
}

struct letters_source {
  std::mt19937 random;

  std::string letters(size_t count, std::string_view alphabet = "ACGTacgt") {
    std::string result(count, ' ');
    for (char &letter : result)
      letter = alphabet[random() % alphabet.size()];
    return result;
  }

  std::string mutated_piece_of(const std::string &whole) {
    std::string piece = whole.substr(random() % whole.size(), 8 + random() % 90);
    const size_t spacing = 4 + random() % 30;
    for (char &letter : piece)
      if (random() % spacing == 0)
        letter = letters(1, "ACGTN")[0];
    return random() % 2 == 0 ? piece : reverse_complement(piece);
  }
};

TEST(search, finds_what_a_naive_scan_finds) {
  for (uint32_t seed = 0; seed < 12; ++seed) {
    SCOPED_TRACE(seed);
    letters_source source{std::mt19937(seed)};
    // The first stage's vector body has three ways, which the query's length chooses.
    const records queries = {source.letters(seed == 0   ? 16000
                                            : seed == 3 ? 2000
                                                        : 40 + 13 * seed),
                             "", source.letters(60, "AAAAAAAT") + "NN" + source.letters(50 + seed),
                             source.letters(90, "ACGTACGTACGTACGTN")};
    // The pieces also cross the query's records.
    const std::string whole = queries[0] + queries[2] + queries[3];
    records database(5);
    for (std::string &record : database)
      for (int piece = 0; piece < 20; ++piece)
        record += source.mutated_piece_of(whole) +
                  source.letters(source.random() % 60, piece % 7 == 0 ? "Nn" : "ACGTacgt");
    EXPECT_GT(expect_naive_hits(queries, database, seed % 3 == 0 ? 1 : 16 + 2 * seed).size(), 5U);
  }
}

TEST(search, needs_eleven_bases_at_any_offset_and_at_either_end) {
  const std::string seed = "ACGGTCATTGC";
  for (uint32_t offset = 0; offset < 8; ++offset) {
    const std::string before(offset, 'N');
    EXPECT_THAT(expect_naive_hits({seed}, {before + seed}, 1),
                testing::ElementsAre(dna::hit{0, 0, offset + 1, 1, '+', 11, 11}));
    EXPECT_THAT(expect_naive_hits({seed + "A"}, {before + reverse_complement(seed)}, 1),
                testing::ElementsAre(dna::hit{0, 0, offset + 1, 1, '-', 11, 11}));
    EXPECT_THAT(expect_naive_hits({seed}, {before + seed.substr(1), seed.substr(0, 10)}, 1),
                testing::IsEmpty());
  }
}

TEST(search, no_hit_spans_two_records) {
  const std::string whole = letters_source{}.letters(100);
  for (size_t gap = 0; gap <= 5; ++gap) {
    const records halves = {whole.substr(0, 50), whole.substr(50 + gap)};
    EXPECT_THAT(expect_naive_hits({whole}, halves, 25), testing::SizeIs(2));
    EXPECT_THAT(expect_naive_hits(halves, {whole}, 25), testing::SizeIs(2));
  }
}

TEST(search, takes_a_query_that_repeats_one_word) {
  EXPECT_GT(expect_naive_hits({std::string(700, 'A')},
                              {std::string(40, 'a') + "N" + std::string(50, 'T')}, 25)
                .size(),
            1000U);
}

TEST(search, empty_input_and_unknown_bases_give_no_hits) {
  const records inputs[] = {{}, {""}, {"ACG"}, {std::string(300, 'N')}};
  for (const records &query : inputs)
    for (const records &database : inputs)
      EXPECT_THAT(expect_naive_hits(query, database, 1), testing::IsEmpty());
}

} // namespace
