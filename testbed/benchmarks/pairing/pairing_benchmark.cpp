// Launches eight independent kernels, four bound by arithmetic and four by memory, on so many
// streams in turn. Prints a checksum, and the microseconds of the second of two rounds.
//
//   pairing_benchmark STREAMS
//
// With eight streams all are ready at once, for EARTH_GPU_PROFILE to plan.
#include "mix.h"

#include <earth/runtime.h>

#include <cstdio>
#include <cstdlib>
#include <vector>

namespace {

constexpr const char *ptx =
#include "mix.ptx.inc"
    ;

constexpr size_t kernel_count = 8;
// Of unlike lengths, and in an order that neither helps nor hinders two streams.
constexpr bool is_compute_bound[kernel_count] = {true,  true,  false, true,
                                                 false, false, true,  false};
constexpr uint32_t lengths[kernel_count] = {4, 1, 2, 3, 5, 1, 2, 2};

[[noreturn]] void give_up(const char *cause) {
  std::fprintf(stderr, "pairing_benchmark: %s\n", cause);
  std::exit(1);
}

class mix {
public:
  mix(earth::gpu &device, size_t streams)
      : device_(device), iterations_(device.is_host_device() ? 1 << 12 : 1 << 24),
        table_words_(device.is_host_device() ? 1 << 20 : 1 << 28) {
    for (size_t index = 0; index < streams; ++index)
      streams_.push_back(device.open_stream());
    table_ = allocate(table_words_);
    words_ = allocate(kernel_count * iterations_);
    streams_[0]->clear(reinterpret_cast<earth::gpu_address>(words_), bytes());
    streams_[0]->launch(earth::kernel_of<fill_table>({ptx, "fill_entry"}),
                        earth::arguments_of(fill_table{table_}, 0, table_words_));
    finish();
  }

  // A kernel's time must be in proportion to its iterations, which is all that the profile knows of
  // it.
  void run_round() {
    for (size_t index = 0; index < kernel_count; ++index) {
      earth::gpu_stream &stream = *streams_[index % streams_.size()];
      uint32_t *own = words_ + index * iterations_;
      const uint64_t end = iterations_ * lengths[index] / 5;
      if (is_compute_bound[index])
        stream.launch(earth::kernel_of<compute_bound>({ptx, "compute_entry"}),
                      earth::arguments_of(compute_bound{own, 10'000}, 0, end));
      else
        stream.launch(
            earth::kernel_of<memory_bound>({ptx, "memory_entry"}),
            earth::arguments_of(memory_bound{own, 2'000, table_, table_words_ - 1}, 0, end));
    }
    finish();
  }

  uint64_t checksum() {
    auto *copy = static_cast<uint32_t *>(device_.allocate_pinned(bytes()));
    if (copy == nullptr)
      give_up("there is no pinned memory");
    streams_[0]->copy_out(copy, reinterpret_cast<earth::gpu_address>(words_), bytes());
    finish();
    uint64_t sum = 0;
    for (size_t index = 0; index < kernel_count * iterations_; ++index)
      sum = sum * 31 + copy[index];
    return sum;
  }

private:
  [[nodiscard]] size_t bytes() const { return kernel_count * iterations_ * sizeof(uint32_t); }

  uint32_t *allocate(size_t words) {
    const earth::gpu_address memory = device_.allocate(words * sizeof(uint32_t));
    if (memory == 0)
      give_up("the device has too little memory");
    return reinterpret_cast<uint32_t *>(memory); // NOLINT(performance-no-int-to-ptr)
  }

  void finish() {
    for (earth::gpu_stream *stream : streams_)
      if (const char *cause = stream->finish())
        give_up(cause);
  }

  earth::gpu &device_;
  uint64_t iterations_, table_words_;
  std::vector<earth::gpu_stream *> streams_;
  uint32_t *table_ = nullptr, *words_ = nullptr;
};

} // namespace

int main(int argc, char **argv) {
  const long streams = argc == 2 ? std::strtol(argv[1], nullptr, 10) : 0;
  if (streams < 1 || streams > static_cast<long>(kernel_count))
    give_up("it takes a number of streams, from 1 to 8");
  earth::gpu *device = earth_open_gpu(0);
  if (device == nullptr)
    give_up("there is no GPU");
  mix kernels(*device, streams);
  kernels.run_round();
  const uint64_t start = earth_now();
  kernels.run_round();
  const uint64_t elapsed = earth_now() - start;
  std::printf("%lu\n%lu\n", kernels.checksum(), elapsed / 1000);
}
