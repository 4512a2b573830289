#include "device.h"

#include "ambient_state.h"
#include "device_failure.h"
#include "device_wait.h"
#include "machine.h"
#include "os.h"
#include "sibling_library.h"
#include "stats.h"

#include <cstdio>
#include <dlfcn.h>
#include <memory>
#include <mutex>

namespace earth::runtime {

constinit std::atomic<device_status> device_progress{device_status::unknown};

namespace {

constinit mutex start_lock;
constinit offload::backend *started_device = nullptr; // Published by `device_progress`.

struct shared_job {
  void (*run)(void *job, uint64_t begin, uint64_t end);
  void *job;
};

void run_shared_job(void *frame, const void *, uint64_t begin, uint64_t end, void *, earth_scope *,
                    int64_t) {
  const auto &shared = *static_cast<shared_job *>(frame);
  shared.run(shared.job, begin, end);
}

void share(void (*run)(void *job, uint64_t begin, uint64_t end), void *job, uint64_t count) {
  alignas(cache_line) static constinit earth_site site{};
  static constexpr earth_loop_plan plan = [] {
    earth_loop_plan loop{};
    loop.head = {EARTH_ABI_VERSION, EARTH_PLAN_LOOP, &site, "copy for the device"};
    loop.run = run_shared_job;
    return loop;
  }();
  shared_job frame{run, job};
  if (earth_site_open(&plan.head, nullptr, count) != 0)
    earth_site_run(&plan.head, nullptr, count, &frame);
  else if (count > 0)
    run(job, 0, count);
}

constinit offload::services services{await_device,    share, count_device_work,
                                     fail_in_kernels, false, 0};

offload::backend *open_device(offload::device_kind kind, char *why, size_t why_size) {
  void *entry = find_in_sibling_library(offload::library_name, "earth_open_device");
  if (entry == nullptr) {
    std::snprintf(why, why_size, "%s", dlerror());
    return nullptr;
  }
  services.stress = settings.stress;
  services.stress_seed = settings.stress_seed;
  services.gpu_profile = settings.gpu_profile;
  services.cosched = settings.cosched;
  services.find_in_library = find_in_sibling_library;
  services.count_pairing = count_pairing;
  return reinterpret_cast<decltype(&earth_open_device)>(entry)(kind, &services, why, why_size);
}

// A blocking call, so whoever waits for the lock holds up no EU.
void start_once(void *) {
  const ambient_guard ambient;
  const std::lock_guard guard(start_lock);
  if (status_of_device() > device_status::starting)
    return;
  device_progress.store(device_status::starting, std::memory_order_relaxed); // Only for a fork.
  const bool is_host = settings.device == device_choice::host;
  char why[512] = "";
  started_device = open_device(is_host ? offload::device_kind::host : offload::device_kind::cuda,
                               why, sizeof why);
  if (started_device == nullptr && is_device_forced())
    fail_for_lack_of_device(is_host ? "host" : "cuda", why);
  // Release pairs with start_device().
  device_progress.store(started_device != nullptr ? device_status::started : device_status::absent,
                        std::memory_order_release);
}

// With RTLD_NOLOAD, glibc searches as usual, and reports an error only if there is no such file.
bool is_driver_installed() {
  const ambient_guard guard;
  void *loaded = dlopen(offload::cuda_driver_name, RTLD_LAZY | RTLD_NOLOAD);
  if (loaded == nullptr)
    return dlerror() == nullptr;
  dlclose(loaded);
  return true;
}

} // namespace

bool look_for_driver() {
  if (device_status status = status_of_device(); status == device_status::unknown)
    device_progress.compare_exchange_strong(
        status, is_driver_installed() ? device_status::driver_found : device_status::absent,
        std::memory_order_relaxed); // There is nothing to publish.
  return !is_device_ruled_out();
}

offload::backend *start_device() {
  if (status_of_device() <= device_status::starting)
    earth_blocking_call(start_once, nullptr);
  // Acquire pairs with start_once().
  const bool has_started =
      device_progress.load(std::memory_order_acquire) == device_status::started;
  return has_started ? started_device : nullptr;
}

// A CUDA context does not survive a fork, nor do the host device's OS threads.
void forget_device_after_fork() {
  std::construct_at(&start_lock);
  if (status_of_device() >= device_status::starting)
    device_progress.store(device_status::absent, std::memory_order_relaxed); // We are alone.
}

} // namespace earth::runtime

earth::gpu *earth_open_gpu(unsigned number) {
  using namespace earth::runtime;
  if (is_device_ruled_out() || !(is_device_forced() || look_for_driver()))
    return nullptr;
  earth::offload::backend *device = start_device();
  return device != nullptr ? device->open_gpu(number) : nullptr;
}

bool earth_is_device_forced() { return earth::runtime::is_device_forced(); }
