// All that one dataflow graph, or one run of a pipeline, holds on one GPU.
#pragma once

#include <earth/gpu.h>

#include <map>
#include <vector>

namespace earth::detail {

inline void *pointer_to(uint64_t address) {
  return reinterpret_cast<void *>(address); // NOLINT(performance-no-int-to-ptr)
}

// Failures throw std::runtime_error.
class gpu_holdings final : public gpu_memory {
public:
  explicit gpu_holdings(gpu &device) : device_(device) {}
  gpu_holdings(const gpu_holdings &) = delete;
  gpu_holdings &operator=(const gpu_holdings &) = delete;
  ~gpu_holdings();

  [[nodiscard]] gpu &device() const { return device_; }
  gpu_stream &open_stream();

  // Both are zeroed, the first once finish_setup() has returned.
  uint64_t allocate(size_t size);
  uint64_t allocate_pinned(size_t size);
  void finish_setup();

private:
  const void *copy_bytes(const void *bytes, size_t size) override;
  gpu_stream &setup_stream() { return streams_.empty() ? open_stream() : *streams_.front(); }

  gpu &device_;
  std::vector<gpu_stream *> streams_;
  std::vector<gpu_address> blocks_;
  std::vector<void *> pinned_;
  // The pinned and the device copy of each range, so that several nodes can share a large one.
  std::map<std::pair<const void *, size_t>, std::pair<const void *, gpu_address>> copies_;
};

// Throws if the stream has failed.
void finish(gpu_stream &stream);

} // namespace earth::detail
