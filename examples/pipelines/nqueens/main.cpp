#include "queens.h"

#include <earth/runtime.h>

#include <charconv>
#include <cinttypes>
#include <cstdio>

namespace {

using namespace earth::pipelines;

constexpr const char *usage =
    "usage: pipeline-nqueens N [--json] [--width V] [--instances I] [--gpu] [--scalar] [--simd "
    "SET]\n"
    "Counts the ways to place N queens, from 1 to 32.\n"
    "  --width V      Items in a firing (default: 128)\n"
    "  --instances I  Copies of the pipeline (default: one for each EU, or many on a GPU)\n"
    "  --gpu          Run on a GPU, if there is one\n"
    "  --scalar       Use the scalar body on the CPU too\n"
    "  --simd SET     Use nothing better than AVX2, say\n"
    "Example: pipeline-nqueens 13 --json\n";

struct settings {
  uint32_t n = 0, width = 128;
  run_options run;
  bool json = false;
};

uint32_t number_in(std::string_view what, std::string_view text, uint32_t most) {
  uint32_t value = 0;
  const auto [stop, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc() || stop != text.end() || value < 1 || value > most)
    throw std::invalid_argument(std::string(what) + " takes a number from 1 to " +
                                std::to_string(most) + ", not '" + std::string(text) + "'");
  return value;
}

settings read_settings(std::span<char *const> words) {
  settings given;
  for (size_t index = 0; index < words.size(); ++index) {
    const std::string_view word = words[index];
    const auto value = [&] {
      if (++index == words.size())
        throw std::invalid_argument(std::string(word) + " needs a value; see --help");
      return words[index];
    };
    if (word == "--json")
      given.json = true;
    else if (word == "--gpu")
      given.run.where = target::gpu;
    else if (word == "--scalar")
      given.run.uses_vector_bodies = false;
    else if (word == "--simd")
      limit_instruction_set(value());
    else if (word == "--width")
      given.width = number_in(word, value(), 4096);
    else if (word == "--instances")
      given.run.instances = number_in(word, value(), 4096);
    else if (given.n == 0 && !word.starts_with("--"))
      given.n = number_in("N", word, most_queens);
    else
      throw std::invalid_argument("unknown argument '" + std::string(word) + "'; see --help");
  }
  if (given.n == 0)
    throw std::invalid_argument("N is missing; see --help");
  return given;
}

// Only the first rows depend on it, so a guess will do for a GPU.
size_t expected_instances(const run_options &run) {
  constexpr size_t gpu_blocks = 256;
  if (run.instances != 0)
    return run.instances;
  return runs_on_gpu(run.where) ? gpu_blocks : earth_eu_count();
}

} // namespace

int main(int argc, char **argv) try {
  const std::span<char *const> words(argv + 1, argv + argc);
  if (std::ranges::any_of(words,
                          [](std::string_view word) { return word == "--help" || word == "-h"; }))
    return std::fputs(usage, stdout) < 0;
  const settings given = read_settings(words);

  const uint64_t start = earth_now();
  const auto [solutions, run] = count_queens(
      given.n, first_rows(given.n, boards_to_share(expected_instances(given.run), given.width)),
      given.width, given.run);
  const double seconds = static_cast<double>(earth_now() - start) / 1e9;

  std::printf(given.json ? R"({"solutions": %)" PRIu64 R"(, "occupancy": %.6f, "firings": %)" PRIu64
                           R"(, "fewest_firings": %)" PRIu64 R"(, "switches": %)" PRIu64
                           R"(, "instances": %zu, "device": "%s", "seconds": %.6f})"
                           "\n"
                         : "solutions       %" PRIu64
                           "\noccupancy       %.6f\nfirings         %" PRIu64
                           "\nfewest firings  %" PRIu64 "\nswitches        %" PRIu64
                           "\ninstances       %zu\ndevice          %s\nseconds         %.6f\n",
              solutions, run.occupancy(), run.total().firings, run.fewest_firings(),
              run.total().switches, run.nodes.front().instances.size(), run.device, seconds);
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
    throw std::runtime_error("cannot write to standard output");
} catch (const std::exception &error) {
  std::fprintf(stderr, "pipeline-nqueens: %s\n", error.what());
  return dynamic_cast<const std::invalid_argument *>(&error) != nullptr ? 2 : 1;
}
