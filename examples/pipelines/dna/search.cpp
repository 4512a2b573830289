#include "search.h"

namespace dna {
namespace {

using namespace earth::pipelines;

constexpr const char *dna_ptx =
#include "dna_kernel.ptx.inc"
    ;

// An item takes a cycle or two on a CPU, so a firing needs many to pay for itself.
constexpr uint32_t cpu_width = 2048, gpu_width = 256;
// Bounds the queue after list_places, for a query that repeats one word.
constexpr uint32_t most_listed_at_once = 1 << 18;

// The record's number, and the position in it from 1.
std::pair<uint32_t, uint32_t> locate(const sequences &all, uint32_t position) {
  const auto found = std::ranges::upper_bound(all.records, position, {}, &record::first) - 1;
  return {static_cast<uint32_t>(found - all.records.begin()), position - found->first + 1};
}

} // namespace

search_result search(const stages &bodies, const run_options &options) {
  const uint32_t width = runs_on_gpu(options.where) ? gpu_width : cpu_width;
  search_pipeline line({dna_ptx, "dna_entry"});
  const auto words = line.add(line.input(), bodies.find, {.name = "find word", .width = width});
  const auto places =
      line.add(words.out(), bodies.list,
               {.name = "list places",
                .width = std::clamp(most_listed_at_once / bodies.most_places, 1U, width),
                .gain = bodies.most_places});
  const auto seeds = line.add(places.out(), bodies.check, {.name = "check flanks", .width = width});
  const auto found = line.collect(
      line.add(seeds.out(), bodies.extend, {.name = "extend seed", .width = gpu_width}).out());
  outcome run = line.run_on_indices(bodies.input_count, options);
  return {run.items(found), std::move(run)};
}

std::vector<hit> hits_of(std::span<const alignment> alignments, const sequences &query,
                         const sequences &database) {
  std::vector<hit> hits;
  hits.reserve(alignments.size());
  for (const alignment &each : alignments) {
    const bool is_reverse = each.query_first >= query.size();
    const auto [query_record, query_start] = locate(
        query, is_reverse ? 2 * query.size() - each.query_first - each.length : each.query_first);
    const auto [database_record, database_start] = locate(database, each.database_first);
    hits.push_back({query_record, database_record, database_start, query_start,
                    is_reverse ? '-' : '+', each.length, each.score});
  }
  std::ranges::sort(hits);
  hits.erase(std::ranges::unique(hits).begin(), hits.end());
  return hits;
}

} // namespace dna
