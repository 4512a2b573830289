// The DNA search as a pipeline, beside its peers, on a random database of SIZE bases with mutated
// pieces of a random query in it. The exit status is 1 if any alignments differ.
//
//   dna_benchmark cpu [SIZE]    Beside the stages item by item, by instruction set and policy
//   dna_benchmark gpu [SIZE]    Beside the EUs, and one device thread for each input
//
// Packing the database, indexing the query and copying both to a device are not timed.
#include "cpu_contest.h"
#include "holdings/gpu_holdings.h"
#include "nested_stages.h"
#include "search.h"

#include <charconv>
#include <random>

namespace {

using namespace earth::pipelines;
using namespace dna;

constexpr const char *peer_ptx =
#include "thread_per_word.ptx.inc"
    ;

constexpr uint32_t query_lengths[] = {200, 1'000, 2'200, 4'200, 8'200, 16'200, 32'200, 64'200};
constexpr uint32_t copy_length = 200, copy_spacing = 1'000'000, bases_for_each_mutation = 20;

struct workload {
  sequences query, database;
};

workload make_workload(uint32_t query_length, uint32_t size) {
  std::mt19937_64 random(1);
  workload made;
  std::vector<uint32_t> query(query_length);
  made.query.start_record("query");
  for (uint32_t &base : query)
    made.query.append(base = random() % 4);
  made.query.finish();

  made.database.start_record("database");
  for (uint64_t first = 0; first < size; first += copy_spacing) {
    const size_t from = random() % (query_length - copy_length + 1);
    const bool is_reverse = random() % 2 == 0;
    for (size_t at = 0; at < copy_length; ++at) {
      const uint32_t base = is_reverse ? 3 - query[from + copy_length - 1 - at] : query[from + at];
      made.database.append(random() % bases_for_each_mutation == 0 ? base ^ 1 : base);
    }
    uint64_t bits = 0;
    for (size_t at = copy_length; at < std::min<uint64_t>(copy_spacing, size - first); ++at) {
      bits = (at - copy_length) % 32 == 0 ? random() : bits >> 2;
      made.database.append(bits & 3);
    }
  }
  made.database.finish();
  return made;
}

// It does not depend on the order.
lap lap_of(std::span<const alignment> alignments) {
  uint64_t sum = 0;
  for (const alignment &each : alignments)
    sum += std::hash<std::string_view>()({reinterpret_cast<const char *>(&each), sizeof each});
  return {sum, std::to_string(alignments.size()) + " alignments"};
}

lap lap_of(const search_result &found) {
  return {lap_of(found.alignments).result,
          std::string(found.run.device) + ", occupancy " + std::to_string(found.run.occupancy()) +
              ", " + std::to_string(found.run.total().switches) + " switches"};
}

bool compare_on_cpu(const stages &all) {
  const auto item_by_item = [&] {
    std::vector<alignment> found;
    search_item_by_item(all, [&](const alignment &each) { found.push_back(each); });
    return lap_of(found);
  };
  return run_cpu_contest({"item by item", item_by_item},
                         [&](const run_options &options) { return lap_of(search(all, options)); });
}

// As a pipeline's run does, it allocates room for its results.
lap search_with_a_thread_for_each(earth::gpu &device, const stages &there) {
  using earth::detail::pointer_to;
  constexpr uint32_t room = 1 << 18;
  earth::detail::gpu_holdings held(device);
  earth::gpu_stream &stream = held.open_stream();
  const auto fetch = [&](earth::gpu_address from, size_t bytes) {
    void *here = pointer_to(held.allocate_pinned(bytes));
    stream.copy_out(here, from, bytes);
    earth::detail::finish(stream);
    return here;
  };
  const earth::gpu_address found = held.allocate(room * sizeof(alignment)),
                           counter = held.allocate(sizeof(uint32_t));
  const search_one_word body{there, static_cast<alignment *>(pointer_to(found)),
                             static_cast<uint32_t *>(pointer_to(counter)), room};
  stream.launch(earth::kernel_of<search_one_word>({peer_ptx, "nested_entry"}),
                earth::arguments_of(body, 0, there.input_count));
  const uint32_t count = *static_cast<uint32_t *>(fetch(counter, sizeof count));
  if (count == 0 || count > room)
    throw std::runtime_error("the device threads found " + std::to_string(count) + " alignments");
  return lap_of({static_cast<alignment *>(fetch(found, count * sizeof(alignment))), count});
}

bool compare_on_gpu(const stages &all) {
  earth::gpu *device = earth_open_gpu(0);
  if (device == nullptr)
    throw std::runtime_error("there is no GPU");
  earth::detail::gpu_holdings held(*device);
  stages there = all;
  there.find = all.find.on_gpu(held);
  there.list = all.list.on_gpu(held);
  there.extend = all.extend.on_gpu(held);
  held.finish_setup();
  // A run that fell back to the EUs would read the device's addresses.
  if (std::string_view(search(all, {.where = target::gpu}).run.device) == "cpu")
    throw std::runtime_error("the pipeline was built without nvcc");
  return run_contest(
      {{"a device thread for each input",
        [&] { return search_with_a_thread_for_each(*device, there); }},
       {"pipeline on the device", [&] { return lap_of(search(there, {.where = target::gpu})); }},
       {"pipeline on the EUs", [&] { return lap_of(search(all, {.where = target::cpu})); }}},
      5);
}

} // namespace

int main(int argc, char **argv) try {
  const std::string_view mode = argc > 1 ? argv[1] : "cpu", text = argc > 2        ? argv[2]
                                                                   : mode == "gpu" ? "512000000"
                                                                                   : "32000000";
  uint32_t size = 0;
  if (std::from_chars(text.begin(), text.end(), size).ptr != text.end() || size < 1000 ||
      size > most_database_bases || (mode != "cpu" && mode != "gpu"))
    throw std::invalid_argument("usage: dna_benchmark cpu|gpu [SIZE], with SIZE from 1000 to " +
                                std::to_string(most_database_bases) + " bases");
  for (const uint32_t length : query_lengths) {
    std::printf("\nA query of %u bases in %u: time, and speed over the first\n", length, size);
    const auto [query, database] = make_workload(length, size);
    const query_index index(query);
    const stages all = index.stages_for(database, default_min_score);
    if (!(mode == "cpu" ? compare_on_cpu(all) : compare_on_gpu(all)))
      return 1;
  }
} catch (const std::exception &error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
