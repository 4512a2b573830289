// Programming a GPU by hand from the runtime's threads, in C++20. It needs no CUDA toolkit to
// build, and works on the host device too. docs/devices.md has an example.
#pragma once

#include <earth/abi.h>

#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>

// Marks a function that kernels call.
#ifdef __CUDACC__
#define EARTH_HOST_DEVICE __host__ __device__
#else
#define EARTH_HOST_DEVICE
#endif

namespace earth {

using gpu_address = uint64_t;

// Where a kernel is in PTX. Both texts last as long as the process.
struct ptx_entry {
  const char *ptx = nullptr; // Null if the program was built without the toolkit.
  const char *name = "";
};

// The same code for both kinds of device. It takes one earth_kernel_arguments.
struct gpu_kernel {
  ptx_entry entry;
  decltype(earth_kernel_code::on_host) on_host = nullptr;
};

// With no blocks, the device chooses a grid for the arguments' iterations.
struct gpu_grid {
  uint32_t blocks = 0;
  uint32_t block_threads = 0;
};

// Runs what it is given in order. One thread uses it at a time. After a failure it skips the rest.
class gpu_stream {
public:
  // The host's side of a copy must be pinned.
  virtual void copy_in(gpu_address to, const void *from, size_t size) noexcept = 0;
  virtual void copy_out(void *to, gpu_address from, size_t size) noexcept = 0;
  virtual void copy_within(gpu_address to, gpu_address from, size_t size) noexcept = 0;
  virtual void clear(gpu_address to, size_t size) noexcept = 0;
  virtual void launch(const gpu_kernel &kernel, const earth_kernel_arguments &arguments,
                      gpu_grid grid = {}) noexcept = 0;

  // Waits for all that, as a split-phase operation: the EU runs other threads meanwhile. Returns
  // null, or the cause of the first failure.
  [[nodiscard]] virtual const char *finish() noexcept = 0;

  // Finishes. After this the stream is gone.
  virtual void close() noexcept = 0;

protected:
  ~gpu_stream() = default;
};

// Never destroyed. Any OS thread may call it. What cannot be had is 0 or null.
class gpu {
public:
  [[nodiscard]] virtual bool is_host_device() const noexcept = 0;
  // How many device threads it can run at once.
  [[nodiscard]] virtual uint64_t resident_threads() const noexcept = 0;
  [[nodiscard]] virtual gpu_stream *open_stream() noexcept = 0;
  // Compiles the kernel, as its first launch otherwise does. Returns null, or why it cannot run.
  [[nodiscard]] virtual const char *load(const gpu_kernel &kernel) noexcept = 0;

  // Aligned to 256 bytes, and not cleared. No stream may be using memory that is released.
  [[nodiscard]] virtual gpu_address allocate(size_t size) noexcept = 0;
  virtual void release(gpu_address memory) noexcept = 0;
  // Aligned to 64 bytes. The process keeps what is released, for the next request.
  [[nodiscard]] virtual void *allocate_pinned(size_t size) noexcept = 0;
  virtual void release_pinned(void *memory) noexcept = 0;

protected:
  ~gpu() = default;
};

// Holds constants on a GPU for as long as the graph or the run that they are for.
class gpu_memory {
public:
  // The result is for kernels only.
  template <class Range> auto copy_of(const Range &values) {
    const std::span all(values);
    using value = typename decltype(all)::value_type;
    static_assert(std::is_trivially_copyable_v<value>);
    return static_cast<const value *>(copy_bytes(all.data(), all.size_bytes()));
  }

protected:
  ~gpu_memory() = default;

private:
  virtual const void *copy_bytes(const void *bytes, size_t size) = 0;
};

// A *body* is a trivially copyable object that is called with the number of each iteration.
template <class Body>
earth_kernel_arguments arguments_of(const Body &body, uint64_t begin, uint64_t end) {
  earth_kernel_arguments arguments{};
  static_assert(std::is_trivially_copyable_v<Body>, "a kernel is copied to the device as bytes");
  static_assert(sizeof body <= sizeof arguments.words, "a kernel may hold at most 1536 bytes");
  arguments.begin = begin;
  arguments.end = end;
  __builtin_memcpy(arguments.words, &body, sizeof body);
  return arguments;
}

template <class Body> EARTH_HOST_DEVICE Body body_in(const earth_kernel_arguments &arguments) {
  alignas(Body) unsigned char bytes[sizeof(Body)];
  __builtin_memcpy(bytes, arguments.words, sizeof bytes);
  return *reinterpret_cast<const Body *>(bytes);
}

// What one of `threads` device threads does.
template <class Body>
EARTH_HOST_DEVICE void run_body(const earth_kernel_arguments &arguments, uint64_t thread,
                                uint64_t threads) {
  const Body body = body_in<Body>(arguments);
  for (uint64_t iteration = arguments.begin + thread; iteration < arguments.end;
       iteration += threads)
    body(iteration);
}

template <class Body> constexpr gpu_kernel kernel_of(ptx_entry entry) {
  return {entry, [](const earth_kernel_arguments *arguments, uint64_t x, uint64_t, uint64_t width,
                    uint64_t) { run_body<Body>(*arguments, x, width); }};
}

} // namespace earth

// In a file for nvcc: defines the entry `name`, which runs a body of the type that follows.
#define EARTH_KERNEL(name, ...)                                                                    \
  extern "C" __global__ void name(const __grid_constant__ earth_kernel_arguments arguments) {      \
    earth::run_body<__VA_ARGS__>(arguments, uint64_t{blockIdx.x} * blockDim.x + threadIdx.x,       \
                                 uint64_t{gridDim.x} * blockDim.x);                                \
  }

// The GPU with that number, or under EARTH_DEVICE=host a host device with memory of its own. Null
// if there is none, or under EARTH_DEVICE=none. The first call may take a good part of a second.
extern "C" earth::gpu *earth_open_gpu(unsigned number);

// Whether EARTH_DEVICE is cuda or host, which asks for all that can to run there.
extern "C" bool earth_is_device_forced();
