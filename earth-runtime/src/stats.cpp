#include "stats.h"

#include "execution_unit.h"
#include "exports.h"
#include "settings.h"
#include "synchronization_unit.h"

#include <algorithm>
#include <cinttypes>
#include <functional>

namespace earth::runtime {
namespace {

// Relaxed: only statistics.
constinit std::atomic<uint64_t> kernels{0};
constinit std::atomic<uint64_t> bytes_to_device{0};
constinit std::atomic<uint64_t> bytes_from_device{0};
constinit std::atomic<uint64_t> held_kernels{0};
constinit std::atomic<uint64_t> kernel_slices{0};

constexpr std::array names{"threads", "steals",          "split_phase",
                           "kernels", "bytes_to_device", "bytes_from_device",
                           "messages"};
constinit nodes::statistics from_job{};
static_assert(names.size() == from_job.size());

} // namespace
} // namespace earth::runtime

void earth::runtime::count_device_work(uint64_t launches, uint64_t sent, uint64_t fetched) {
  kernels.fetch_add(launches, std::memory_order_relaxed);
  bytes_to_device.fetch_add(sent, std::memory_order_relaxed);
  bytes_from_device.fetch_add(fetched, std::memory_order_relaxed);
}

void earth::runtime::count_pairing(uint64_t held, uint64_t launches) {
  held_kernels.fetch_add(held, std::memory_order_relaxed);
  kernel_slices.fetch_add(launches, std::memory_order_relaxed);
}

earth::nodes::statistics earth::runtime::read_statistics() {
  const earth_counters counters = earth_read_counters();
  return {counters.threads,
          counters.steals,
          counters.split_phase,
          kernels.load(std::memory_order_relaxed),
          bytes_to_device.load(std::memory_order_relaxed),
          bytes_from_device.load(std::memory_order_relaxed),
          0};
}

void earth::runtime::add_statistics(const nodes::statistics &more) {
  std::ranges::transform(from_job, more, from_job.begin(), std::plus());
}

void earth::runtime::print_stats(FILE *file) {
  const nodes::statistics own = read_statistics();
  for (size_t index = 0; index < own.size(); ++index)
    std::fprintf(file, "%s\"%s\": %" PRIu64, index == 0 ? "{" : ", ", names[index],
                 own[index] + from_job[index]);
  if (settings.gpu_profile != nullptr)
    std::fprintf(file, ", \"held_kernels\": %" PRIu64 ", \"kernel_slices\": %" PRIu64,
                 held_kernels.load(std::memory_order_relaxed),
                 kernel_slices.load(std::memory_order_relaxed));
  std::fputs("}\n", file);
}

earth_counters earth_read_counters() {
  using namespace earth::runtime;
  return {total(&execution_unit::threads_made), total(&execution_unit::steals),
          split_phase_count()};
}
