// N-queens as a pipeline, beside its peers. The exit status is 1 if any counts differ.
//
//   queens_benchmark cpu [N]    Beside plain recursion, with each instruction set and both policies
//   queens_benchmark gpu [N]    Beside the EUs, and one device thread for each board
//   queens_benchmark deal [N]   Occupancy with as many instances as GPUs have, simulated
#include "cpu_contest.h"
#include "thread_per_board.h"

#include <numeric>

extern "C" uint64_t count_by_recursion(unsigned n);

namespace {

using namespace earth::pipelines;

constexpr const char *peer_ptx =
#include "thread_per_board.ptx.inc"
    ;

constexpr uint32_t width = 128;

lap lap_of(const queens_count &counted) {
  return {counted.solutions, std::string(counted.run.device) + ", occupancy " +
                                 std::to_string(counted.run.occupancy()) + ", " +
                                 std::to_string(counted.run.total().switches) + " switches"};
}

// Making the first rows is timed too.
bool compare_on_cpu(uint32_t n) {
  return run_cpu_contest(
      {"plain recursion", [n] { return lap{count_by_recursion(n)}; }},
      [n](const run_options &options) {
        return lap_of(count_queens(n, first_rows(n, boards_to_share(options.instances, width)),
                                   width, options));
      });
}

// On the EUs the first instances would take all the input, so each gets its share in a run of its
// own.
void report_occupancy(uint32_t n) {
  for (const size_t instances : {448, 2112}) {
    const queens_start start = first_rows(n, boards_to_share(instances, width));
    std::vector<queens_start> shares(instances, {start.row, {}});
    for (size_t index = 0; index < start.boards.size(); ++index)
      shares[index / width % instances].boards.push_back(start.boards[index]);
    uint64_t items = 0, lanes = 0;
    for (const queens_start &share : shares) {
      const node_figures total =
          count_queens(n, share, width, {.where = target::cpu, .instances = 1}).run.total();
      items += total.items;
      lanes += total.firings * width;
    }
    std::printf("%u queens, dealt evenly to %zu instances: occupancy %.5f\n", n, instances,
                static_cast<double>(items) / static_cast<double>(lanes));
  }
}

// NOLINTBEGIN(performance-no-int-to-ptr)
uint64_t count_with_a_thread_for_each(earth::gpu &device, uint32_t n,
                                      const std::vector<board> &boards) {
  const size_t board_bytes = boards.size() * sizeof(board),
               count_bytes = boards.size() * sizeof(uint64_t);
  const earth::gpu_address there = device.allocate(board_bytes),
                           counts = device.allocate(count_bytes);
  void *pinned = device.allocate_pinned(board_bytes);
  earth::gpu_stream *stream = device.open_stream();
  if (there == 0 || counts == 0 || pinned == nullptr || stream == nullptr)
    throw std::runtime_error("the GPU has no room");
  stream->copy_in(there, std::memcpy(pinned, boards.data(), board_bytes), board_bytes);
  const search_one_board body{reinterpret_cast<const board *>(there),
                              reinterpret_cast<uint64_t *>(counts), row_body(n, 0)};
  stream->launch(earth::kernel_of<search_one_board>({peer_ptx, "search_entry"}),
                 earth::arguments_of(body, 0, boards.size()));
  stream->copy_out(pinned, counts, count_bytes);
  if (const char *cause = stream->finish())
    throw std::runtime_error(cause);
  const auto *found = static_cast<const uint64_t *>(pinned);
  const uint64_t total = std::accumulate(found, found + boards.size(), uint64_t{0});
  stream->close();
  device.release(there);
  device.release(counts);
  device.release_pinned(pinned);
  return total;
}
// NOLINTEND(performance-no-int-to-ptr)

// All start from the same boards. Copies are timed.
bool compare_on_gpu(uint32_t n) {
  earth::gpu *device = earth_open_gpu(0);
  if (device == nullptr)
    throw std::runtime_error("there is no GPU");
  const queens_start start = first_rows(n, 2 * device->resident_threads());
  const auto on = [&](target where) {
    const queens_count counted = count_queens(n, start, width, {.where = where});
    if (where == target::gpu && std::string_view(counted.run.device) == "cpu")
      throw std::runtime_error("the pipeline was built without nvcc");
    return lap_of(counted);
  };
  return run_contest({{"a device thread for each board",
                       [&] { return lap{count_with_a_thread_for_each(*device, n, start.boards)}; }},
                      {"pipeline on the device", [&] { return on(target::gpu); }},
                      {"pipeline on the EUs", [&] { return on(target::cpu); }}},
                     5);
}

} // namespace

int main(int argc, char **argv) try {
  const std::string_view mode = argc > 1 ? argv[1] : "cpu";
  const auto n = static_cast<uint32_t>(argc > 2 ? std::stoul(argv[2]) : 15);
  if ((mode != "cpu" && mode != "gpu" && mode != "deal") || n < 4 || n > most_queens)
    throw std::invalid_argument("usage: queens_benchmark cpu|gpu|deal [N], with N from 4 to 32");
  if (mode == "deal") {
    report_occupancy(n);
    return 0;
  }
  std::printf("\n%u queens: time, and speed over the first\n", n);
  return (mode == "cpu" ? compare_on_cpu(n) : compare_on_gpu(n)) ? 0 : 1;
} catch (const std::exception &error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
