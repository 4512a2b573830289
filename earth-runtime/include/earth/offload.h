// What the runtime and libearth-device.so agree on. The runtime decides where a kernel runs, and
// loads that library only when one should run on a device. Neither users nor the pass include this.
#pragma once

#include <earth/abi.h>
#include <earth/gpu.h>

#include <cstddef>
#include <cstdint>

namespace earth::offload {

enum class device_kind : uint8_t { cuda, host };

// What the runtime does for the library. Any OS thread may call these. The first two may run other
// threads on the caller's OS thread meanwhile, so no lock may be held across them.
struct services {
  // Returns once `has_ended`, which does not block, has returned true. The SU polls it, one call at
  // a time and from any OS thread.
  void (*await)(bool (*has_ended)(void *operation), void *operation);
  // Calls `run` on pieces that cover [0, count), on several EUs if that pays. A unit should take
  // some microseconds.
  void (*share)(void (*run)(void *job, uint64_t begin, uint64_t end), void *job, uint64_t count);
  // Adds to the counters of EARTH_STATS.
  void (*count)(uint64_t kernels, uint64_t bytes_to_device, uint64_t bytes_from_device);
  // Ends the program with a message that names the source lines of these kernels, which were in
  // flight. It does not return.
  void (*fail)(const earth_kernel *const *kernels, size_t count, const char *cause);
  // As EARTH_STRESS: if set, the host device delays its queues at random.
  bool stress;
  uint64_t stress_seed;
  // EARTH_GPU_PROFILE, or null; and EARTH_COSCHED. The rest is used only with a profile.
  const char *gpu_profile = nullptr;
  const char *cosched = nullptr;
  // Loads a library from beside the runtime's own. If it returns null, dlerror() has the cause.
  void *(*find_in_library)(const char *library, const char *symbol) = nullptr;
  // Adds to EARTH_STATS: so many kernels were held for pairing, and became so many launches.
  void (*count_pairing)(uint64_t kernels, uint64_t launches) = nullptr;
};

// The bytes that a launch would move.
struct traffic {
  uint64_t to_device = 0;
  uint64_t from_device = 0;    // That it adds to what must come back in the end.
  uint64_t if_run_on_host = 0; // That must come back first, if the EUs run it instead.
};

// The device's side of one stay: copies of host memory, and the kernels in flight on them. One
// thread uses it at a time. Calls may change errno and the floating-point flags.
class residence {
public:
  virtual traffic estimate(const earth_kernel &kernel, const earth_launch &launch) const = 0;
  virtual uint64_t bytes_held() const = 0;

  // Starts a prepared launch, and fills in the rest of its arguments. Waits for it only if it has
  // reductions or results, which it puts in the frame, or may set errno. Returns false if it has
  // not started, for lack of memory or because a range cannot be read: the residence is still
  // sound.
  virtual bool launch(const earth_kernel &kernel, earth_launch &launch, void *frame,
                      bool &domain_error) = 0;

  // As earth_stay_touch. Returns whether it had to wait for the device.
  virtual bool touch(uint64_t begin, uint64_t end, bool writes) = 0;

  // As earth_stay_end. After this the residence is gone.
  virtual void end() = 0;

protected:
  ~residence() = default;
};

// Never destroyed. Any OS thread may call it, but none in the child of a fork.
class backend {
public:
  // Null if the device has no room for another, or the process is exiting.
  virtual residence *begin_residence() = 0;
  // As earth_open_gpu.
  virtual gpu *open_gpu(unsigned number) = 0;

protected:
  ~backend() = default;
};

inline constexpr char library_name[] = "libearth-device.so";
inline constexpr char cuda_driver_name[] = "libcuda.so.1";

} // namespace earth::offload

// The library's one export. Starts the device, which for CUDA takes a good part of a second. If
// there is none, returns null and writes the cause to `why`. `host` outlives the program.
extern "C" earth::offload::backend *earth_open_device(earth::offload::device_kind kind,
                                                      const earth::offload::services *host,
                                                      char *why, size_t why_size);
