#include "host_device.h"

#include "byte_span.h"
#include "host_queue.h"

#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <map>

namespace earth::offload {
namespace {

struct host_event {
  host_queue *queue = nullptr; // Null until it is recorded.
  uint64_t operations = 0;
};

host_queue &queue_of(queue_handle queue) { return *reinterpret_cast<host_queue *>(queue); }
host_event &event_of(event_handle event) { return *reinterpret_cast<host_event *>(event); }

device_traits host_traits() {
  const auto physical =
      static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES)) * static_cast<uint64_t>(sysconf(_SC_PAGESIZE));
  // Each device thread makes its own pass over the data, so a dozen is plenty. It is enough to give
  // both dimensions several threads, and a reduction two merges.
  return {.memory_bytes = physical / 2,
          .most_pooled_bytes = 256 << 20,
          .staging_bytes = 1 << 20,
          .grids = {.block_threads = 4,
                    .widest_block = 2,
                    .most_blocks = 3,
                    .most_reducing = 3,
                    .partials_per_merge = 3},
          .resident_threads = 16,
          .is_host = true};
}

status out_of_memory() { return {outcome::no_memory, "the host device is out of memory"}; }

class host_device final : public device {
public:
  explicit host_device(std::optional<uint64_t> stress_seed) : next_seed_(stress_seed) {}

  const device_traits &traits() const override { return traits_; }
  bool is_closing() const override { return false; }

  std::unique_ptr<device> open_another(unsigned) override {
    const std::lock_guard lock(mutex_);
    return make_host_device(next_seed_);
  }

  status allocate(uint64_t size, device_address &address) override {
    {
      const std::lock_guard lock(mutex_);
      // The system would promise more than it has, and the poison would then claim it.
      if (size > traits_.memory_bytes - allocated_bytes_)
        return out_of_memory();
      address = reinterpret_cast<device_address>(
          std::aligned_alloc(EARTH_SHIFT_ALIGNMENT, round_up(size, EARTH_SHIFT_ALIGNMENT)));
      if (address == 0)
        return out_of_memory();
      sizes_.emplace(address, size);
      allocated_bytes_ += size;
    }
    return recycle(address, size);
  }

  status recycle(device_address address, uint64_t size) override {
    std::memset(bytes_at(address), poison, size);
    return {};
  }

  status release(device_address address) override {
    const std::lock_guard lock(mutex_);
    const auto block = sizes_.extract(address);
    if (!block)
      return {outcome::failed, "the host device was asked to free memory that is not its own"};
    allocated_bytes_ -= block.mapped();
    std::free(bytes_at(address));
    return {};
  }

  status allocate_staging(uint64_t size, std::byte *&memory) override {
    memory = static_cast<std::byte *>(std::malloc(size));
    return memory ? status{} : out_of_memory();
  }

  status create_queue(queue_handle &queue) override {
    const std::lock_guard lock(mutex_);
    queue = reinterpret_cast<queue_handle>(&queues_.emplace_back(next_seed_));
    if (next_seed_)
      ++*next_seed_;
    return {};
  }

  status create_event(event_handle &event) override {
    const std::lock_guard lock(mutex_);
    event = reinterpret_cast<event_handle>(&events_.emplace_back());
    return {};
  }

  status record(event_handle event, queue_handle queue) override {
    event_of(event) = {&queue_of(queue), queue_of(queue).pushed()};
    return {};
  }

  status query(event_handle event) override {
    const host_event state = event_of(event);
    const bool has_ended = !state.queue || state.queue->has_ended(state.operations);
    return {has_ended ? outcome::done : outcome::pending};
  }

  status wait(queue_handle queue, event_handle event) override {
    if (const host_event state = event_of(event); state.queue)
      queue_of(queue).push([state] { state.queue->block_until_ended(state.operations); });
    return {};
  }

  status copy_in(queue_handle queue, device_address to, const std::byte *from,
                 uint64_t size) override {
    return copy(queue, bytes_at(to), from, size);
  }

  status copy_out(queue_handle queue, std::byte *to, device_address from, uint64_t size) override {
    return copy(queue, to, bytes_at(from), size);
  }

  status copy_within(queue_handle queue, device_address to, device_address from,
                     uint64_t size) override {
    return copy(queue, bytes_at(to), bytes_at(from), size);
  }

  status fill(queue_handle queue, device_address to, uint8_t value, uint64_t size) override {
    queue_of(queue).push([=] { std::memset(bytes_at(to), value, size); });
    return {};
  }

  status load(const earth_kernel &kernel, code_handle &code) override {
    code = reinterpret_cast<code_handle>(kernel.code);
    return {};
  }

  status load_entry(const earth_kernel_code &image, const char *, code_handle &code) override {
    code = reinterpret_cast<code_handle>(&image);
    return {};
  }

  status launch(queue_handle queue, code_handle code, const grid &shape,
                const earth_kernel_arguments &arguments) override {
    const auto run = reinterpret_cast<const earth_kernel_code *>(code)->on_host;
    // Backwards, so that a kernel that depends on program order goes wrong.
    queue_of(queue).push([run, arguments, width = shape.width(), height = shape.height()] {
      for (uint64_t y = height; y-- > 0;)
        for (uint64_t x = width; x-- > 0;)
          run(&arguments, x, y, width, height);
    });
    return {};
  }

private:
  static status copy(queue_handle queue, std::byte *to, const std::byte *from, uint64_t size) {
    queue_of(queue).push([=] { std::memcpy(to, from, size); });
    return {};
  }

  const device_traits traits_ = host_traits();
  std::mutex mutex_;
  std::optional<uint64_t> next_seed_;
  std::map<device_address, uint64_t> sizes_;
  uint64_t allocated_bytes_ = 0;
  std::deque<host_queue> queues_;
  std::deque<host_event> events_;
};

} // namespace

std::unique_ptr<device> make_host_device(std::optional<uint64_t> stress_seed) {
  return std::make_unique<host_device>(stress_seed);
}

} // namespace earth::offload
