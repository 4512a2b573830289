// A device as <earth/gpu.h> shows it to programs that drive it by hand.
#pragma once

#include "device.h"
#include "memory_pool.h"

#include <earth/gpu.h>
#include <earth/offload.h>

#include <map>
#include <memory>
#include <mutex>
#include <vector>

namespace earth::offload {

class hand_gpu final : public gpu {
public:
  hand_gpu(device &target, memory_pool &memory, const services &runtime)
      : device_(target), memory_(memory), host_(runtime) {}

  bool is_host_device() const noexcept override { return device_.traits().is_host; }
  uint64_t resident_threads() const noexcept override { return device_.traits().resident_threads; }
  gpu_stream *open_stream() noexcept override;
  const char *load(const gpu_kernel &kernel) noexcept override;
  gpu_address allocate(size_t size) noexcept override;
  void release(gpu_address memory) noexcept override;
  void *allocate_pinned(size_t size) noexcept override;
  void release_pinned(void *memory) noexcept override;

private:
  class stream;

  struct loaded_kernel {
    std::vector<std::byte> image; // An earth_kernel_code and its PTX.
    code_handle code = nullptr;
    status loading;
  };

  // The result lasts, and never changes.
  const loaded_kernel &find_or_load(const gpu_kernel &kernel);

  device &device_;
  memory_pool &memory_;
  const services &host_;
  std::mutex mutex_;
  std::vector<stream *> idle_streams_;
  std::map<gpu_address, uint64_t> block_sizes_;
  std::map<void *, uint64_t> pinned_sizes_;
  std::multimap<uint64_t, void *> idle_pinned_;
  std::map<std::pair<uintptr_t, std::string>, loaded_kernel> kernels_; // By host code and name.
};

} // namespace earth::offload
