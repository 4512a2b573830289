// What a residence needs from a device: memory, in-order queues, and events. Any OS thread may make
// any call, but a queue or an event is used by one at a time. Queues, events and staging memory
// last as long as the process.
#pragma once

#include <earth/abi.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

namespace earth::offload {

enum class outcome : uint8_t { done, pending, no_memory, failed };

struct [[nodiscard]] status {
  outcome kind = outcome::done;
  std::string cause = {};

  bool ok() const { return kind == outcome::done; }
};

using device_address = uint64_t;
using queue_handle = struct opaque_queue *;
using event_handle = struct opaque_event *;
using code_handle = const struct opaque_code *;

struct grid {
  uint32_t blocks_x = 1, blocks_y = 1;
  uint32_t threads_x = 1, threads_y = 1; // In each block.
  // For the choice of kernels to run together: a rough count of operations, or 0 if the iterations
  // are all that is known; and whether the kernel needs this very grid, in one launch.
  uint64_t work = 0;
  bool is_fixed = false;

  uint64_t width() const { return uint64_t{blocks_x} * threads_x; }
  uint64_t height() const { return uint64_t{blocks_y} * threads_y; }
  uint64_t threads() const { return width() * height(); }
};

struct grid_limits {
  uint32_t block_threads; // A power of two.
  uint32_t widest_block;  // Likewise. It applies when the grid has more than one row.
  uint32_t most_blocks;   // Device threads take several iterations beyond this.
  uint32_t most_reducing; // The same for a loop that reduces, where each thread leaves a partial.
  uint32_t partials_per_merge; // At least 2. The host folds no more than this many.
};

struct device_traits {
  uint64_t memory_bytes;
  uint64_t most_pooled_bytes; // Of memory that no residence is using.
  uint64_t staging_bytes;     // Of one staging buffer; a multiple of 64.
  grid_limits grids;
  uint64_t resident_threads = 0; // That it can run at once.
  bool is_host = false;
};

class device {
public:
  virtual ~device() = default;

  virtual const device_traits &traits() const = 0;
  // Whether the process has begun to exit, so that the device may go away under its users.
  virtual bool is_closing() const = 0;
  // The device of the same kind with that number; this one is 0. Null if there is none.
  virtual std::unique_ptr<device> open_another(unsigned number) = 0;

  // Aligned to EARTH_SHIFT_ALIGNMENT. No queue may be using memory that is recycled or freed.
  virtual status allocate(uint64_t size, device_address &address) = 0;
  // The pool is about to hand this memory out again.
  virtual status recycle(device_address address, uint64_t size) = 0;
  virtual status release(device_address address) = 0;
  // The only host memory that copies may name.
  virtual status allocate_staging(uint64_t size, std::byte *&memory) = 0;

  virtual status create_queue(queue_handle &queue) = 0;
  virtual status create_event(event_handle &event) = 0;
  // The event now stands for all that the queue has been given, in place of what it stood for.
  virtual status record(event_handle event, queue_handle queue) = 0;
  // `pending` until that work has ended. It does not block.
  virtual status query(event_handle event) = 0;
  // Holds the queue's later work, but not the caller, for what the event stands for now.
  virtual status wait(queue_handle queue, event_handle event) = 0;

  virtual status copy_in(queue_handle queue, device_address to, const std::byte *from,
                         uint64_t size) = 0;
  virtual status copy_out(queue_handle queue, std::byte *to, device_address from,
                          uint64_t size) = 0;
  virtual status copy_within(queue_handle queue, device_address to, device_address from,
                             uint64_t size) = 0;
  virtual status fill(queue_handle queue, device_address to, uint8_t value, uint64_t size) = 0;

  // Cheap after the first call for a kernel.
  virtual status load(const earth_kernel &kernel, code_handle &code) = 0;
  // For a kernel that was written by hand. Each call loads it anew, and `image` must stay.
  virtual status load_entry(const earth_kernel_code &image, const char *name,
                            code_handle &code) = 0;
  // Copies the arguments before it returns.
  virtual status launch(queue_handle queue, code_handle code, const grid &shape,
                        const earth_kernel_arguments &arguments) = 0;
};

} // namespace earth::offload
