// A stand-in for libcuda.so.1 that runs kernels on the CPU, by the `on_host` that precedes their
// PTX. It is stricter than the real one: whatever would be slow or unsafe there is an error here.
//
//   FAKE_CUDA_FAULT   no-device, old-gpu, old-driver, no-memory, no-pinned-memory, bad-ptx or
//   kernel FAKE_CUDA_LOG     a file that gets a line for each call, starting with its name
#include "fake_gpu.h"

#include "byte_span.h"
#include "neutral_scope.h"

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

using namespace fake_cuda;
using namespace earth::offload::cuda;
using earth::offload::bytes_at;

namespace {

constexpr int poison = 0xdb;

// Never destroyed, since calls may come during exit.
gpu &the_gpu() {
  static gpu &state = *new gpu;
  return state;
}

struct context_stack {
  context contexts[8];
  size_t depth;
};
thread_local context_stack current;

bool is_injected(std::string_view fault) {
  const char *wanted = std::getenv("FAKE_CUDA_FAULT");
  return wanted && fault == wanted;
}

void log_call(std::string_view name, const std::string &detail) {
  const char *path = std::getenv("FAKE_CUDA_LOG");
  FILE *log = path && *path ? std::fopen(path, "ae") : nullptr;
  if (!log)
    return;
  if (name.ends_with("_v2"))
    name.remove_suffix(3);
  std::fprintf(log, "%s%s\n", std::string(name).c_str(), detail.c_str());
  std::fclose(log);
}

std::string logged(std::initializer_list<uint64_t> numbers) {
  std::string text;
  for (const uint64_t number : numbers)
    text += " " + std::to_string(number);
  return text;
}

result misuse(const char *what, result error = invalid_value) {
  std::fprintf(stderr, "stand-in CUDA driver: %s\n", what);
  return error;
}

template <class Body>
result after_init(const char *name, Body body, const std::string &detail = {}) {
  gpu &state = the_gpu();
  const std::lock_guard lock(state.mutex);
  log_call(name, detail);
  return state.lifetime != result::success ? state.lifetime : body(state);
}

template <class Body>
result in_context(const char *name, Body body, const std::string &detail = {}) {
  const auto checked = [&](gpu &state) {
    if (current.depth == 0 || current.contexts[current.depth - 1] != &state.primary)
      return misuse("the primary context is not current", invalid_context);
    return state.sticky_error != result::success ? state.sticky_error : body(state);
  };
  return after_init(name, checked, detail);
}

result enqueue(stream queue, std::function<void()> operation) {
  if (!queue)
    return misuse("the default stream waits for other streams", invalid_handle);
  queue->push([operation = std::move(operation)] {
    if (the_gpu().sticky_error == result::success)
      operation();
  });
  return result::success;
}

result copy(const char *name, allocations gpu::*to_kind, uint64_t to, allocations gpu::*from_kind,
            uint64_t from, size_t size, stream queue) {
  const auto body = [&](gpu &state) {
    if (!(state.*to_kind).hold(to, size) || !(state.*from_kind).hold(from, size))
      return misuse("a copy is out of bounds, or names host memory that is not pinned");
    return enqueue(queue, [=] { std::memcpy(bytes_at(to), bytes_at(from), size); });
  };
  return in_context(name, body, logged({size}));
}

uint64_t allocate_in(allocations &table, size_t size) {
  void *memory = std::aligned_alloc(256, earth::offload::round_up(size, 256));
  if (memory) {
    std::memset(memory, poison, size);
    table.emplace(reinterpret_cast<uint64_t>(memory), size);
  }
  return reinterpret_cast<uint64_t>(memory);
}

// From ".entry earth_kernel(.param .align 8 .b8 name[SIZE])", or 0.
size_t parameter_size_in(std::string_view ptx) {
  const size_t bracket = ptx.find_first_of("[)", ptx.find(".entry "));
  return bracket != ptx.npos && ptx[bracket] == '[' ? std::strtoul(&ptx[bracket + 1], nullptr, 10)
                                                    : 0;
}

void write_error_log(unsigned count, const jit_option *options, void **values) {
  char *log = nullptr;
  size_t size = 0;
  for (unsigned index = 0; index < count; ++index)
    if (options[index] == jit_option::error_log_buffer)
      log = static_cast<char *>(values[index]);
    else if (options[index] == jit_option::error_log_buffer_size)
      size = reinterpret_cast<size_t>(values[index]);
  if (log)
    std::snprintf(log, size, "line 1; fatal: the stand-in rejects this PTX\nassembly stopped\n");
}

void run_kernel(const earth_kernel_code &code, const earth_kernel_arguments &arguments,
                uint64_t width, uint64_t height) {
  if (is_injected("kernel")) {
    the_gpu().sticky_error = illegal_address;
    return;
  }
  const earth::offload::neutral_scope neutral; // The caller is whoever queried an event.
  for (uint64_t y = height; y-- > 0;)
    for (uint64_t x = width; x-- > 0;)
      code.on_host(&arguments, x, y, width, height);
}

struct error_text {
  result error;
  const char *name, *meaning;
};

constexpr error_text error_texts[] = {
    {invalid_value, "CUDA_ERROR_INVALID_VALUE", "bad argument"},
    {result::out_of_memory, "CUDA_ERROR_OUT_OF_MEMORY", "no memory left"},
    {deinitialized, "CUDA_ERROR_DEINITIALIZED", "the driver has shut down"},
    {no_device, "CUDA_ERROR_NO_DEVICE", "no device found"},
    {invalid_context, "CUDA_ERROR_INVALID_CONTEXT", "bad context"},
    {invalid_ptx, "CUDA_ERROR_INVALID_PTX", "the PTX did not compile"},
    {illegal_address, "CUDA_ERROR_ILLEGAL_ADDRESS", "a kernel used a bad address"}};

result text_of(result error, const char *error_text::*part, const char **text) {
  const auto *found = std::ranges::find(error_texts, error, &error_text::error);
  *text = found == std::end(error_texts) ? nullptr : found->*part;
  return *text ? result::success : invalid_value;
}

template <class T> result give(T *out, std::type_identity_t<T> value) {
  *out = value;
  return result::success;
}

} // namespace

extern "C" {

result cuInit(unsigned flags) {
  gpu &state = the_gpu();
  const std::lock_guard lock(state.mutex);
  log_call(__func__, {});
  const char *visible = std::getenv("CUDA_VISIBLE_DEVICES");
  if (flags != 0)
    return invalid_value;
  if (is_injected("no-device") || (visible && *visible != '0'))
    return no_device;
  if (state.lifetime == not_initialized) {
    state.lifetime = result::success;
    std::atexit([] {
      const std::lock_guard lock(the_gpu().mutex);
      the_gpu().lifetime = deinitialized;
    });
  }
  return state.lifetime;
}

result cuDriverGetVersion(int *version) {
  return after_init(__func__,
                    [&](gpu &) { return give(version, is_injected("old-driver") ? 9020 : 13000); });
}

result cuGetErrorName(result error, const char **text) {
  return text_of(error, &error_text::name, text);
}

result cuGetErrorString(result error, const char **text) {
  return text_of(error, &error_text::meaning, text);
}

result cuDeviceGet(int *device, int ordinal) {
  return after_init(__func__, [&](gpu &) { return ordinal ? invalid_device : give(device, 0); });
}

result cuDeviceGetAttribute(int *value, attribute which, int) {
  return after_init(__func__, [&](gpu &) {
    if (which == attribute::multiprocessors)
      return give(value, 4);
    if (which == attribute::threads_per_multiprocessor)
      return give(value, 1024);
    if (which == attribute::compute_capability_major)
      return give(value, 7);
    return which == attribute::compute_capability_minor
               ? give(value, is_injected("old-gpu") ? 0 : 5)
               : invalid_value;
  });
}

result cuDeviceTotalMem_v2(size_t *bytes, int) {
  return after_init(__func__, [&](gpu &) { return give(bytes, memory_bytes); });
}

result cuDevicePrimaryCtxRetain(context *primary, int) {
  return after_init(__func__, [&](gpu &state) { return give(primary, &state.primary); });
}

result cuCtxPushCurrent_v2(context pushed) {
  return after_init(__func__, [&](gpu &) {
    if (!pushed || current.depth == std::size(current.contexts))
      return misuse("a context is null, or was never popped", invalid_context);
    return give(&current.contexts[current.depth++], pushed);
  });
}

result cuCtxPopCurrent_v2(context *popped) {
  return after_init(__func__, [&](gpu &) {
    return current.depth == 0 ? invalid_context : give(popped, current.contexts[--current.depth]);
  });
}

result cuMemAlloc_v2(address *memory, size_t size) {
  const auto body = [&](gpu &state) {
    if (size == 0)
      return invalid_value;
    if (is_injected("no-memory") || size > memory_bytes - state.allocated_bytes)
      return result::out_of_memory;
    *memory = allocate_in(state.memory, size);
    state.allocated_bytes += *memory ? size : 0;
    return *memory ? result::success : result::out_of_memory;
  };
  return in_context(__func__, body, logged({size}));
}

result cuMemFree_v2(address memory) {
  return in_context(__func__, [&](gpu &state) {
    const auto block = state.memory.extract(memory);
    if (!block)
      return misuse("freed memory was not allocated");
    // The real one may wait for the device, but does not promise to.
    std::memset(bytes_at(memory), poison, block.mapped());
    state.synchronize();
    state.allocated_bytes -= block.mapped();
    std::free(bytes_at(memory));
    return result::success;
  });
}

result cuMemHostAlloc(void **memory, size_t size, unsigned) {
  const auto body = [&](gpu &state) {
    *memory = is_injected("no-pinned-memory") ? nullptr : bytes_at(allocate_in(state.pinned, size));
    return *memory ? result::success : result::out_of_memory;
  };
  return in_context(__func__, body, logged({size}));
}

result cuStreamCreate(stream *made, unsigned flags) {
  return in_context(__func__, [&](gpu &state) {
    return flags == stream_non_blocking ? give(made, &state.streams.emplace_back())
                                        : misuse("a stream must be non-blocking");
  });
}

result cuStreamWaitEvent(stream queue, event awaited, unsigned flags) {
  return in_context(__func__, [&](gpu &) {
    if (flags != 0 || !awaited)
      return invalid_value;
    return enqueue(queue, [captured = *awaited] {
      if (captured.stream)
        captured.stream->run_through(captured.operations);
    });
  });
}

result cuEventCreate(event *made, unsigned flags) {
  return in_context(__func__, [&](gpu &state) {
    return flags == event_disable_timing ? give(made, &state.events.emplace_back())
                                         : misuse("an event must have its timing disabled");
  });
}

result cuEventRecord(event recorded, stream queue) {
  return in_context(__func__, [&](gpu &) {
    return recorded && queue ? give(recorded, {queue, queue->issued}) : invalid_handle;
  });
}

result cuEventQuery(event queried) {
  return in_context(__func__, [&](gpu &state) {
    if (!queried)
      return invalid_handle;
    if (!queried->stream || queried->stream->has_ended(queried->operations))
      return result::success;
    if (!std::exchange(queried->was_queried, true))
      return result::not_ready;
    queried->stream->run_through(queried->operations);
    return state.sticky_error;
  });
}

result cuMemcpyHtoDAsync_v2(address to, const void *from, size_t size, stream queue) {
  return copy(__func__, &gpu::memory, to, &gpu::pinned, reinterpret_cast<uint64_t>(from), size,
              queue);
}

result cuMemcpyDtoHAsync_v2(void *to, address from, size_t size, stream queue) {
  return copy(__func__, &gpu::pinned, reinterpret_cast<uint64_t>(to), &gpu::memory, from, size,
              queue);
}

result cuMemcpyDtoDAsync_v2(address to, address from, size_t size, stream queue) {
  return copy(__func__, &gpu::memory, to, &gpu::memory, from, size, queue);
}

result cuMemsetD8Async(address to, unsigned char value, size_t size, stream queue) {
  return in_context(__func__, [&](gpu &state) {
    if (!state.memory.hold(to, size))
      return misuse("a fill is out of bounds");
    return enqueue(queue, [=] { std::memset(bytes_at(to), value, size); });
  });
}

result cuModuleLoadDataEx(module_handle *loaded, const void *image, unsigned option_count,
                          jit_option *options, void **values) {
  return in_context(__func__, [&](gpu &state) {
    const size_t size = parameter_size_in(static_cast<const char *>(image));
    if (is_injected("bad-ptx") || size == 0 || size > sizeof(earth_kernel_arguments)) {
      write_error_log(option_count, options, values);
      return invalid_ptx;
    }
    state.modules.push_back({{static_cast<const earth_kernel_code *>(image) - 1, size}});
    return give(loaded, &state.modules.back());
  });
}

result cuModuleUnload(module_handle loaded) {
  return in_context(__func__, [&](gpu &) {
    return loaded && loaded->entry.code ? give(&loaded->entry, {}) : invalid_handle;
  });
}

result cuModuleGetFunction(function *found, module_handle loaded, const char *name) {
  return in_context(__func__, [&](gpu &) {
    const std::string_view ptx = reinterpret_cast<const char *>(loaded->entry.code + 1);
    const bool is_there = ptx.find(std::string(".entry ") + name + "(") != ptx.npos;
    return is_there ? give(found, &loaded->entry) : not_found;
  });
}

result cuLaunchKernel(function kernel, unsigned blocks_x, unsigned blocks_y, unsigned blocks_z,
                      unsigned threads_x, unsigned threads_y, unsigned threads_z, unsigned,
                      stream queue, void **parameters, void **extra) {
  const uint64_t width = uint64_t{blocks_x} * threads_x, height = uint64_t{blocks_y} * threads_y;
  const auto body = [&](gpu &) {
    if (!kernel || !kernel->code)
      return misuse("a kernel is not loaded", invalid_handle);
    if (width == 0 || height == 0 || blocks_x > INT32_MAX || blocks_y > 65535 || blocks_z != 1 ||
        threads_z != 1 || uint64_t{threads_x} * threads_y > 1024 || !parameters || extra)
      return misuse("a launch has a bad grid or no parameters");
    earth_kernel_arguments arguments;
    std::memset(&arguments, poison, sizeof arguments);
    std::memcpy(&arguments, parameters[0], kernel->parameter_size);
    if (arguments.merge_count != 0 && arguments.merge_count < width * height)
      return misuse("a merge has more threads than partials");
    return enqueue(queue,
                   [=, code = kernel->code] { run_kernel(*code, arguments, width, height); });
  };
  return in_context(__func__, body, logged({blocks_x, blocks_y, threads_x, threads_y}));
}

} // extern "C"

#define EARTH_CHECK(member, name, symbol, parameters)                                              \
  static_assert(std::is_same_v<decltype(symbol), result parameters>);
EARTH_CUDA_FUNCTIONS(EARTH_CHECK)
