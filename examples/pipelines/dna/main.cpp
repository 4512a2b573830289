#include "fasta.h"
#include "search.h"
#include "text.h"

#include <earth/runtime.h>

#include <charconv>
#include <cinttypes>

namespace {

using namespace earth::pipelines;
using namespace dna;

constexpr const char *usage =
    "usage: pipeline-dna QUERY.fa DATABASE.fa [--json] [--min-score S] [--gpu] [--scalar]\n"
    "                    [--simd SET]\n"
    "Finds ungapped alignments on both strands that hold an exact match of 11 bases. A match\n"
    "scores 1 and a mismatch -3. The query may have 490,000 bases and the database 4 billion.\n"
    "Either file may be -, for standard input.\n"
    "  --json         Print one JSON object\n"
    "  --min-score S  Report alignments that score at least S (default: 25)\n"
    "  --gpu          Run on a GPU, if there is one\n"
    "  --scalar       Use the scalar bodies on the CPU too\n"
    "  --simd SET     Use nothing better than AVX2, say\n"
    "Example: pipeline-dna gene.fa genome.fa --min-score 30 --json\n";

struct settings {
  std::vector<std::string> paths;
  int32_t min_score = default_min_score;
  run_options run;
  bool json = false;
};

int32_t score_in(std::string_view text) {
  int32_t score = 0;
  if (std::from_chars(text.begin(), text.end(), score).ptr != text.end() || score < 1)
    throw std::invalid_argument("--min-score takes a positive whole number, not '" +
                                std::string(text) + "'");
  return score;
}

settings read_settings(std::span<char *const> words) {
  settings given;
  for (auto at = words.begin(); at != words.end(); ++at) {
    const std::string word = *at;
    if ((word == "--min-score" || word == "--simd") && ++at == words.end())
      throw std::invalid_argument(word + " needs a value; see --help");
    if (word == "--min-score")
      given.min_score = score_in(*at);
    else if (word == "--simd")
      limit_instruction_set(*at);
    else if (word == "--scalar")
      given.run.uses_vector_bodies = false;
    else if (word == "--gpu")
      given.run.where = target::gpu;
    else if (word == "--json")
      given.json = true;
    else if (word.starts_with("--"))
      throw std::invalid_argument("unknown option '" + word + "'; see --help");
    else
      given.paths.push_back(word);
  }
  if (given.paths.size() != 2)
    throw std::invalid_argument("give two FASTA files, the query and the database; see --help");
  if (given.paths[0] == "-" && given.paths[1] == "-")
    throw std::invalid_argument("only one of the files can be standard input");
  return given;
}

struct findings {
  const sequences &query, &database;
  std::vector<hit> hits;
  const outcome &run;
  double seconds;
};

void print_json(const findings &found) {
  std::printf(R"({"hits": [)");
  for (const hit &each : found.hits)
    std::printf("%s\n"
                R"(  {"query": %s, "query_start": %u, "database": %s, "database_start": %u, )"
                R"("strand": "%c", "length": %u, "score": %d})",
                &each == found.hits.data() ? "" : ",",
                for_json(found.query.records[each.query_record].name).c_str(), each.query_start,
                for_json(found.database.records[each.database_record].name).c_str(),
                each.database_start, each.strand, each.length, each.score);
  std::printf("],\n"
              R"( "occupancy": %.6f, "firings": %)" PRIu64 R"(, "switches": %)" PRIu64
              R"(, "device": "%s", "seconds": %.6f})"
              "\n",
              found.run.occupancy(), found.run.total().firings, found.run.total().switches,
              found.run.device, found.seconds);
}

void print_table(const findings &found) {
  std::printf("%-20s %7s  %-20s %10s  strand  length   score\n", "query", "start", "database",
              "start");
  for (const hit &each : found.hits)
    std::printf("%-20s %7u  %-20s %10u  %-6c %7u %7d\n",
                for_terminal(found.query.records[each.query_record].name).c_str(), each.query_start,
                for_terminal(found.database.records[each.database_record].name).c_str(),
                each.database_start, each.strand, each.length, each.score);
  std::printf("\nhits       %zu\noccupancy  %.6f\nfirings    %" PRIu64 "\nswitches   %" PRIu64
              "\ndevice     %s\nseconds    %.6f\n",
              found.hits.size(), found.run.occupancy(), found.run.total().firings,
              found.run.total().switches, found.run.device, found.seconds);
}

void search_files(const settings &given) {
  const sequences query = read_fasta(given.paths[0], most_query_bases),
                  database = read_fasta(given.paths[1], most_database_bases);
  const uint64_t start = earth_now();
  const query_index index(query);
  const auto [alignments, run] = search(index.stages_for(database, given.min_score), given.run);
  const double seconds = static_cast<double>(earth_now() - start) / 1e9;
  (given.json ? print_json
              : print_table)({query, database, hits_of(alignments, query, database), run, seconds});
}

} // namespace

int main(int argc, char **argv) try {
  const std::span<char *const> words(argv + 1, argv + argc);
  if (std::ranges::any_of(words,
                          [](std::string_view word) { return word == "--help" || word == "-h"; }))
    std::fputs(usage, stdout);
  else
    search_files(read_settings(words));
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
    throw std::runtime_error("cannot write to standard output");
} catch (const std::exception &error) {
  std::fprintf(stderr, "pipeline-dna: %s\n", for_terminal(error.what()).c_str());
  return dynamic_cast<const std::invalid_argument *>(&error) != nullptr ? 2 : 1;
}
