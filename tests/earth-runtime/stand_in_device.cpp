// Stands in for libearth-device.so, so that the runtime's side can be tested alone. It works in
// host memory, and only pretends to copy. Its kernels run as late as they may, so that a missing
// touch gives a wrong result, and every call spoils errno and the floating-point flags.
//
// STAND_IN names a fault or a habit. The loader and earth_open_device each print a word.
#include <earth/offload.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cfenv>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <set>
#include <span>
#include <string_view>
#include <vector>

namespace {

using namespace earth::offload;
using namespace std::chrono_literals;

const services *host = nullptr;
std::atomic<unsigned> launches{0};

[[gnu::constructor]] void announce_loading() { std::printf("loaded "); }

bool has(std::string_view habit) {
  const char *chosen = std::getenv("STAND_IN");
  return chosen != nullptr && chosen == habit;
}

void spoil_ambient_state() {
  errno = EIO;
  std::feraiseexcept(FE_DIVBYZERO);
}

struct operation {
  std::chrono::steady_clock::time_point due =
      std::chrono::steady_clock::now() + (has("slow") ? 500ms : 0ms);
  unsigned polls = 0;
  std::vector<const earth_kernel *> kernels;

  static bool has_ended(void *memory) {
    auto &self = *static_cast<operation *>(memory);
    spoil_ambient_state();
    if (++self.polls < 3 || (has("pairs") && launches < 2))
      return false;
    if (has("crashes"))
      host->fail(self.kernels.data(), self.kernels.size(), "an illegal address");
    return std::chrono::steady_clock::now() >= self.due;
  }
};

void share_a_job() {
  std::vector<int> runs(1000);
  const auto run = [](void *job, uint64_t begin, uint64_t end) {
    for (; begin < end; ++begin)
      ++static_cast<int *>(job)[begin];
  };
  host->share(run, runs.data(), runs.size());
  std::printf("shared %td ", std::ranges::count(runs, 1));
}

std::span<const earth_range> ranges_of(const earth_kernel &kernel, const earth_launch &launch) {
  return {launch.ranges, kernel.range_count};
}

// An array is known by the end of its range, and every range is read and written.
class pretended_residence final : public residence {
public:
  traffic estimate(const earth_kernel &kernel, const earth_launch &launch) const override {
    spoil_ambient_state();
    traffic bytes;
    for (const earth_range &range : ranges_of(kernel, launch))
      (arrays_.contains(range.end) ? bytes.if_run_on_host : bytes.to_device) +=
          range.end - range.begin;
    bytes.from_device = bytes.to_device;
    return bytes;
  }

  uint64_t bytes_held() const override { return held_; }

  bool launch(const earth_kernel &kernel, earth_launch &launch, void *frame,
              bool &domain_error) override {
    const uint64_t sent = estimate(kernel, launch).to_device;
    if (++launches > 1 && has("fills_up"))
      return false;
    if (has("shares"))
      share_a_job();
    held_ += sent;
    host->count(1, sent, 0);
    for (const earth_range &range : ranges_of(kernel, launch))
      arrays_.insert(range.end);
    uint64_t partial = 0;
    launch.arguments.partials = kernel.loop->fold != nullptr ? uintptr_t(&partial) : 0;
    queue_.emplace_back(&kernel, launch.arguments);
    domain_error = (kernel.flags & EARTH_KERNEL_SETS_EDOM) != 0;
    if (kernel.loop->fold != nullptr) {
      drain();
      kernel.loop->fold(frame, &partial);
    }
    return true;
  }

  bool touch(uint64_t begin, uint64_t end, bool) override {
    spoil_ambient_state();
    return arrays_.upper_bound(begin) != arrays_.upper_bound(end) && drain();
  }

  void end() override {
    drain();
    host->count(0, 0, held_);
    delete this;
  }

private:
  bool drain() {
    operation wait;
    for (const auto &[kernel, arguments] : queue_)
      wait.kernels.push_back(kernel);
    if (queue_.empty())
      return false;
    host->await(operation::has_ended, &wait);
    if (has("slow"))
      std::printf("%s ", wait.polls < 1000 ? "backed off" : "spun");
    for (const auto &[kernel, arguments] : queue_)
      kernel->code->on_host(&arguments, 0, 0, 1, 1);
    queue_.clear();
    return true;
  }

  std::vector<std::pair<const earth_kernel *, earth_kernel_arguments>> queue_;
  std::set<uint64_t> arrays_;
  uint64_t held_ = 0;
};

struct pretended_backend final : backend {
  residence *begin_residence() override {
    return has("no_room") ? nullptr : new pretended_residence;
  }
  earth::gpu *open_gpu(unsigned) override { return nullptr; }
} only_backend;

} // namespace

backend *earth_open_device(device_kind kind, const services *given, char *why, size_t why_size) {
  spoil_ambient_state();
  host = given;
  std::printf("%s ", kind == device_kind::cuda ? "cuda" : "host");
  std::snprintf(why, why_size, "there is no card");
  return has("absent") ? nullptr : &only_backend;
}
