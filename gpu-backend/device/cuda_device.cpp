#include "cuda_device.h"

#include "cuda_driver.h"
#include "neutral_scope.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdlib>
#include <mutex>
#include <string_view>
#include <unordered_map>

namespace earth::offload {
namespace {

// Kernels are PTX ISA 6.3 for sm_75. Both came with CUDA 10.0.
constexpr int oldest_driver = 10000;
constexpr int oldest_capability = 75;

// The word of earth_kernel::history that holds a kernel's function. It is 0 again when a library is
// loaded anew, which a table of addresses could not tell.
constexpr unsigned function_word = 3;

// Relaxed throughout: it publishes nothing, and a late reader only meets a driver error.
std::atomic<bool> process_is_exiting = false;

cuda::stream stream_of(queue_handle queue) { return reinterpret_cast<cuda::stream>(queue); }
cuda::event event_of(event_handle event) { return reinterpret_cast<cuda::event>(event); }

// A failure is reported on one line.
void append_lines(std::string &cause, std::string_view text) {
  while (!text.empty()) {
    const size_t length = std::min(text.find('\n'), text.size());
    if (length != 0)
      cause.append("; ").append(text.substr(0, length));
    text.remove_prefix(std::min(length + 1, text.size()));
  }
}

class cuda_device final : public device {
public:
  status open(const char *library, unsigned number) {
    library_ = library;
    const neutral_scope neutral; // The driver starts OS threads.
    if (std::string why; !api_.load(library, why))
      return {outcome::failed, why};
    int gpu = 0;
    int multiprocessors = 0, threads_each = 0;
    size_t memory = 0;
    status result = find_gpu(number, gpu);
    if (result.ok())
      result = call(api_.total_memory, &memory, gpu);
    if (result.ok())
      result = call(api_.get_attribute, &multiprocessors, cuda::attribute::multiprocessors, gpu);
    if (result.ok())
      result =
          call(api_.get_attribute, &threads_each, cuda::attribute::threads_per_multiprocessor, gpu);
    if (result.ok())
      result = call(api_.retain_context, &context_, gpu);
    if (!result.ok())
      return result;
    traits_.memory_bytes = memory;
    traits_.resident_threads = static_cast<uint64_t>(multiprocessors) * threads_each;
    traits_.most_pooled_bytes = memory / 4;
    // Registered after the driver's own handlers, so it runs before them.
    if (std::atexit([] { process_is_exiting.store(true, std::memory_order_relaxed); }) != 0)
      return {outcome::failed, "the process is exiting, or has no room for an exit handler"};
    return {};
  }

  const device_traits &traits() const override { return traits_; }
  bool is_closing() const override { return process_is_exiting.load(std::memory_order_relaxed); }

  std::unique_ptr<device> open_another(unsigned number) override {
    auto other = std::make_unique<cuda_device>();
    return other->open(library_.c_str(), number).ok() ? std::move(other) : nullptr;
  }

  // The driver aligns every allocation to at least 256 bytes.
  status allocate(uint64_t size, device_address &address) override {
    cuda::address allocated = 0;
    status result = in_context(api_.allocate, &allocated, size);
    address = allocated;
    return result;
  }

  status recycle(device_address, uint64_t) override { return {}; }
  status release(device_address address) override { return in_context(api_.release, address); }

  status allocate_staging(uint64_t size, std::byte *&memory) override {
    void *pinned = nullptr;
    status result = in_context(api_.allocate_pinned, &pinned, size, cuda::pinned_for_all_contexts);
    memory = static_cast<std::byte *>(pinned);
    return result;
  }

  status create_queue(queue_handle &queue) override {
    const neutral_scope neutral;
    cuda::stream stream = nullptr;
    status result = in_context(api_.create_stream, &stream, cuda::stream_non_blocking);
    queue = result.ok() ? reinterpret_cast<queue_handle>(stream) : nullptr;
    return result;
  }

  status create_event(event_handle &event) override {
    cuda::event created = nullptr;
    status result = in_context(api_.create_event, &created, cuda::event_disable_timing);
    event = result.ok() ? reinterpret_cast<event_handle>(created) : nullptr;
    return result;
  }

  status record(event_handle event, queue_handle queue) override {
    return in_context(api_.record, event_of(event), stream_of(queue));
  }

  status query(event_handle event) override { return in_context(api_.query, event_of(event)); }

  status wait(queue_handle queue, event_handle event) override {
    return in_context(api_.wait, stream_of(queue), event_of(event), 0U);
  }

  status copy_in(queue_handle queue, device_address to, const std::byte *from,
                 uint64_t size) override {
    return in_context(api_.copy_in, to, from, size, stream_of(queue));
  }

  status copy_out(queue_handle queue, std::byte *to, device_address from, uint64_t size) override {
    return in_context(api_.copy_out, to, from, size, stream_of(queue));
  }

  status copy_within(queue_handle queue, device_address to, device_address from,
                     uint64_t size) override {
    return in_context(api_.copy_within, to, from, size, stream_of(queue));
  }

  status fill(queue_handle queue, device_address to, uint8_t value, uint64_t size) override {
    return in_context(api_.fill, to, value, size, stream_of(queue));
  }

  status load(const earth_kernel &kernel, code_handle &code) override {
    const std::atomic_ref word(kernel.history[function_word]);
    // Acquire pairs with the release in compile, and publishes the driver's own records.
    if (word.load(std::memory_order_acquire) == 0)
      if (status result = compile(kernel); !result.ok())
        return result;
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    code = reinterpret_cast<code_handle>(word.load(std::memory_order_acquire));
    return {};
  }

  status load_entry(const earth_kernel_code &image, const char *name, code_handle &code) override {
    const neutral_scope neutral;
    cuda::module_handle loaded = nullptr;
    cuda::function function = nullptr;
    status result = load_module(reinterpret_cast<const char *>(&image + 1), loaded);
    if (result.ok())
      result = in_context(api_.get_function, &function, loaded, name);
    if (result.ok())
      code = reinterpret_cast<code_handle>(function);
    return result;
  }

  status launch(queue_handle queue, code_handle code, const grid &shape,
                const earth_kernel_arguments &arguments) override {
    // The driver reads as much of the one parameter as the PTX declares, and does not write it.
    void *parameters[] = {const_cast<earth_kernel_arguments *>(&arguments)};
    const auto function = reinterpret_cast<cuda::function>(const_cast<opaque_code *>(code));
    return in_context(api_.launch, function, shape.blocks_x, shape.blocks_y, 1U, shape.threads_x,
                      shape.threads_y, 1U, 0U, stream_of(queue), +parameters, nullptr);
  }

private:
  template <class Signature, class... Arguments>
  status call(const cuda::entry_point<Signature> &entry, Arguments... arguments) const {
    const cuda::result result = entry.call(arguments...);
    if (result == cuda::result::success)
      return {};
    if (result == cuda::result::not_ready)
      return {outcome::pending};
    return {result == cuda::result::out_of_memory ? outcome::no_memory : outcome::failed,
            api_.describe(entry.name, result)};
  }

  // The caller may be any OS thread, and may have a context of the program's current.
  template <class Signature, class... Arguments>
  status in_context(const cuda::entry_point<Signature> &entry, Arguments... arguments) const {
    if (status pushed = call(api_.push_context, context_); !pushed.ok())
      return pushed;
    status result = call(entry, arguments...);
    cuda::context ours = nullptr;
    if (status popped = call(api_.pop_context, &ours);
        !popped.ok() && result.kind != outcome::failed)
      result = {outcome::failed, std::move(popped.cause)};
    return result;
  }

  status find_gpu(unsigned number, int &gpu) const {
    int version = 0, major = 0, minor = 0;
    status result = call(api_.init, 0U);
    if (result.ok())
      result = call(api_.version, &version);
    if (result.ok())
      result = call(api_.get_device, &gpu, static_cast<int>(number));
    if (result.ok())
      result = call(api_.get_attribute, &major, cuda::attribute::compute_capability_major, gpu);
    if (result.ok())
      result = call(api_.get_attribute, &minor, cuda::attribute::compute_capability_minor, gpu);
    if (!result.ok())
      return result;
    if (version < oldest_driver)
      return {outcome::failed, "the NVIDIA driver is for CUDA " + std::to_string(version / 1000) +
                                   ", and kernels need 10 or later"};
    if (const int capability = major * 10 + minor; capability < oldest_capability)
      return {outcome::failed,
              "the GPU is sm_" + std::to_string(capability) + ", and kernels need sm_75 or later"};
    return {};
  }

  status compile(const earth_kernel &kernel) {
    const std::lock_guard lock(modules_mutex_);
    const std::atomic_ref word(kernel.history[function_word]);
    if (word.load(std::memory_order_relaxed) != 0) // The mutex orders it.
      return {};
    const neutral_scope neutral;
    cuda::module_handle &loaded = modules_[kernel.history];
    // One that is there already belonged to a library that has since been closed.
    status result = loaded ? in_context(api_.unload_module, loaded) : status{};
    loaded = nullptr;
    if (result.ok())
      result = load_module(reinterpret_cast<const char *>(kernel.code + 1), loaded);
    cuda::function function = nullptr;
    if (result.ok())
      result = in_context(api_.get_function, &function, loaded, "earth_kernel");
    if (result.ok())
      word.store(reinterpret_cast<uint64_t>(function), std::memory_order_release);
    return result;
  }

  status load_module(const char *ptx, cuda::module_handle &loaded) const {
    std::array<char, 2048> log{};
    std::array options = {cuda::jit_option::error_log_buffer,
                          cuda::jit_option::error_log_buffer_size};
    // An option's number is passed in place of a pointer.
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    std::array<void *, 2> values = {log.data(), reinterpret_cast<void *>(log.size() - 1)};
    cuda::module_handle made = nullptr;
    status result = in_context(api_.load_module, &made, ptx, unsigned{options.size()},
                               options.data(), values.data());
    if (result.ok())
      loaded = made;
    else
      append_lines(result.cause, log.data());
    return result;
  }

  std::string library_;
  cuda::driver api_;
  cuda::context context_ = nullptr;
  // Not tuned on a GPU. 256 threads fit a block whatever registers a kernel uses.
  device_traits traits_{.memory_bytes = 0,
                        .most_pooled_bytes = 0,
                        .staging_bytes = 4 << 20,
                        .grids = {.block_threads = 256,
                                  .widest_block = 256,
                                  .most_blocks = 65536,
                                  .most_reducing = 1024,
                                  .partials_per_merge = 64}};
  std::mutex modules_mutex_;
  std::unordered_map<const uint64_t *, cuda::module_handle> modules_; // By the kernel's history.
};

} // namespace

std::unique_ptr<device> open_cuda_device(const char *driver_library, std::string &why) {
  auto opened = std::make_unique<cuda_device>();
  status result = opened->open(driver_library, 0);
  if (result.ok())
    return opened;
  why = std::move(result.cause);
  return nullptr;
}

} // namespace earth::offload
