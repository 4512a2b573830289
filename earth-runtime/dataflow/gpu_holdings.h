// All that one execution holds on one GPU.
#pragma once

#include <earth/dataflow/ports.h>

namespace earth::dataflow::detail {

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
};

// Throws if the stream has failed.
void finish(gpu_stream &stream);

} // namespace earth::dataflow::detail
