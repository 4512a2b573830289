// No exception may leave this library, so running out of host memory for these small records ends
// the program.
#include "hand_gpu.h"

#include "byte_span.h"
#include "event_wait.h"
#include "grids.h"

#include <bit>
#include <cstring>

namespace earth::offload {

class hand_gpu::stream final : public gpu_stream {
public:
  stream(hand_gpu &owner, queue_handle queue, event_handle event)
      : owner_(owner), device_(owner.device_), queue_(queue), event_(event) {}

  void copy_in(gpu_address to, const void *from, size_t size) noexcept override {
    if (is_sound() && size > 0)
      state_ = device_.copy_in(queue_, to, static_cast<const std::byte *>(from), size);
    owner_.host_.count(0, size, 0);
  }

  void copy_out(void *to, gpu_address from, size_t size) noexcept override {
    if (is_sound() && size > 0)
      state_ = device_.copy_out(queue_, static_cast<std::byte *>(to), from, size);
    owner_.host_.count(0, 0, size);
  }

  void copy_within(gpu_address to, gpu_address from, size_t size) noexcept override {
    if (is_sound() && size > 0)
      state_ = device_.copy_within(queue_, to, from, size);
  }

  void clear(gpu_address to, size_t size) noexcept override {
    if (is_sound() && size > 0)
      state_ = device_.fill(queue_, to, 0, size);
  }

  void launch(const gpu_kernel &kernel, const earth_kernel_arguments &arguments,
              gpu_grid wanted) noexcept override {
    const loaded_kernel &loaded = owner_.find_or_load(kernel);
    if (is_sound())
      state_ = loaded.loading;
    if (!is_sound())
      return;
    const grid shape =
        wanted.blocks != 0
            ? grid{.blocks_x = wanted.blocks, .threads_x = wanted.block_threads, .is_fixed = true}
            : grid_for_row(device_.traits().grids, arguments.end - arguments.begin);
    state_ = device_.launch(queue_, loaded.code, shape, arguments);
    owner_.host_.count(1, 0, 0);
  }

  // It waits after a failure too, since what came before may still be using memory.
  const char *finish() noexcept override {
    status waited = device_.record(event_, queue_);
    if (waited.ok())
      waited = await_event(device_, owner_.host_, event_);
    if (is_sound())
      state_ = std::move(waited);
    return is_sound() ? nullptr : state_.cause.c_str();
  }

  void close() noexcept override {
    std::ignore = finish();
    state_ = {};
    const std::lock_guard lock(owner_.mutex_);
    owner_.idle_streams_.push_back(this);
  }

private:
  bool is_sound() const { return state_.ok(); }

  hand_gpu &owner_;
  device &device_;
  queue_handle queue_;
  event_handle event_;
  status state_;
};

// NOLINTBEGIN(bugprone-exception-escape, bugprone-unhandled-exception-at-new)
gpu_stream *hand_gpu::open_stream() noexcept {
  const std::lock_guard lock(mutex_);
  if (!idle_streams_.empty()) {
    stream *idle = idle_streams_.back();
    idle_streams_.pop_back();
    return idle;
  }
  queue_handle queue = nullptr;
  event_handle event = nullptr;
  if (!device_.create_queue(queue).ok() || !device_.create_event(event).ok())
    return nullptr;
  return new stream(*this, queue, event);
}

const char *hand_gpu::load(const gpu_kernel &kernel) noexcept {
  const status &loading = find_or_load(kernel).loading;
  return loading.ok() ? nullptr : loading.cause.c_str();
}

gpu_address hand_gpu::allocate(size_t size) noexcept {
  memory_block block;
  if (size > device_.traits().memory_bytes || !memory_.take(std::max<size_t>(size, 1), block).ok())
    return 0;
  const std::lock_guard lock(mutex_);
  block_sizes_.emplace(block.address, block.size);
  return block.address;
}

void hand_gpu::release(gpu_address memory) noexcept {
  const std::lock_guard lock(mutex_);
  // A device that has failed keeps its memory, and its streams report the failure.
  if (const auto block = block_sizes_.extract(memory))
    std::ignore = memory_.give_back({memory, block.mapped()});
}

// Sizes are powers of two, so that what is kept fits later requests.
void *hand_gpu::allocate_pinned(size_t size) noexcept {
  constexpr uint64_t alignment = 64, least_bytes = 4096;
  if (size > device_.traits().memory_bytes)
    return nullptr;
  const uint64_t rounded = std::bit_ceil(std::max<uint64_t>(size, least_bytes));
  const std::lock_guard lock(mutex_);
  if (const auto idle = idle_pinned_.lower_bound(rounded);
      idle != idle_pinned_.end() && idle->first == rounded)
    return idle_pinned_.extract(idle).mapped();
  std::byte *memory = nullptr;
  if (!device_.allocate_staging(rounded + alignment, memory).ok())
    return nullptr;
  memory = bytes_at(round_up(reinterpret_cast<uint64_t>(memory), alignment));
  pinned_sizes_.emplace(memory, rounded);
  return memory;
}

void hand_gpu::release_pinned(void *memory) noexcept {
  const std::lock_guard lock(mutex_);
  if (const auto known = pinned_sizes_.find(memory); known != pinned_sizes_.end())
    idle_pinned_.emplace_hint(idle_pinned_.lower_bound(known->second), known->second,
                              memory); // Warmest first.
}
// NOLINTEND(bugprone-exception-escape, bugprone-unhandled-exception-at-new)

const hand_gpu::loaded_kernel &hand_gpu::find_or_load(const gpu_kernel &kernel) {
  const std::lock_guard lock(mutex_);
  const auto [place, is_new] =
      kernels_.try_emplace({reinterpret_cast<uintptr_t>(kernel.on_host), kernel.entry.name});
  loaded_kernel &known = place->second;
  if (!is_new)
    return known;
  if (kernel.entry.ptx == nullptr && !is_host_device()) {
    known.loading = {outcome::failed,
                     std::string("the kernel ") + kernel.entry.name + " was built without nvcc"};
    return known;
  }
  const std::string_view ptx = kernel.entry.ptx != nullptr ? kernel.entry.ptx : "";
  const earth_kernel_code head{kernel.on_host};
  known.image.resize(sizeof head + ptx.size() + 1);
  std::memcpy(known.image.data(), &head, sizeof head);
  std::memcpy(known.image.data() + sizeof head, ptx.data(), ptx.size());
  const auto &image = *reinterpret_cast<const earth_kernel_code *>(known.image.data());
  known.loading = device_.load_entry(image, kernel.entry.name, known.code);
  return known;
}

} // namespace earth::offload
