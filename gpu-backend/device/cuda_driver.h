// The part of the CUDA driver API that we use, declared here so that no toolkit is needed to build.
// Where there is one, tests/gpu-backend/cuda_declarations_test.cpp checks all of it against cuda.h.
#pragma once

#include <cstddef>
#include <string>

// The handles are pointers to these, as in cuda.h.
struct CUctx_st;
struct CUevent_st;
struct CUfunc_st;
struct CUmod_st;
struct CUstream_st;

namespace earth::offload::cuda {

using address = unsigned long long;
using context = CUctx_st *;
using event = CUevent_st *;
using function = CUfunc_st *;
using module_handle = CUmod_st *;
using stream = CUstream_st *;

enum class result : unsigned {
  success = 0,
  out_of_memory = 2,
  not_ready = 600,
};

enum class attribute : unsigned {
  multiprocessors = 16,
  threads_per_multiprocessor = 39,
  compute_capability_major = 75,
  compute_capability_minor = 76,
};

enum class jit_option : unsigned {
  error_log_buffer = 5,
  error_log_buffer_size = 6,
};

inline constexpr unsigned stream_non_blocking = 1;
inline constexpr unsigned event_disable_timing = 2;
inline constexpr unsigned pinned_for_all_contexts = 1;

// X(member, the name in cuda.h, the symbol that this name stands for, parameters)
#define EARTH_CUDA_FUNCTIONS(X)                                                                    \
  X(init, cuInit, cuInit, (unsigned))                                                              \
  X(version, cuDriverGetVersion, cuDriverGetVersion, (int *))                                      \
  X(error_name, cuGetErrorName, cuGetErrorName, (result, const char **))                           \
  X(error_string, cuGetErrorString, cuGetErrorString, (result, const char **))                     \
  X(get_device, cuDeviceGet, cuDeviceGet, (int *, int))                                            \
  X(get_attribute, cuDeviceGetAttribute, cuDeviceGetAttribute, (int *, attribute, int))            \
  X(total_memory, cuDeviceTotalMem, cuDeviceTotalMem_v2, (size_t *, int))                          \
  X(retain_context, cuDevicePrimaryCtxRetain, cuDevicePrimaryCtxRetain, (context *, int))          \
  X(push_context, cuCtxPushCurrent, cuCtxPushCurrent_v2, (context))                                \
  X(pop_context, cuCtxPopCurrent, cuCtxPopCurrent_v2, (context *))                                 \
  X(allocate, cuMemAlloc, cuMemAlloc_v2, (address *, size_t))                                      \
  X(release, cuMemFree, cuMemFree_v2, (address))                                                   \
  X(allocate_pinned, cuMemHostAlloc, cuMemHostAlloc, (void **, size_t, unsigned))                  \
  X(create_stream, cuStreamCreate, cuStreamCreate, (stream *, unsigned))                           \
  X(wait, cuStreamWaitEvent, cuStreamWaitEvent, (stream, event, unsigned))                         \
  X(create_event, cuEventCreate, cuEventCreate, (event *, unsigned))                               \
  X(record, cuEventRecord, cuEventRecord, (event, stream))                                         \
  X(query, cuEventQuery, cuEventQuery, (event))                                                    \
  X(copy_in, cuMemcpyHtoDAsync, cuMemcpyHtoDAsync_v2, (address, const void *, size_t, stream))     \
  X(copy_out, cuMemcpyDtoHAsync, cuMemcpyDtoHAsync_v2, (void *, address, size_t, stream))          \
  X(copy_within, cuMemcpyDtoDAsync, cuMemcpyDtoDAsync_v2, (address, address, size_t, stream))      \
  X(fill, cuMemsetD8Async, cuMemsetD8Async, (address, unsigned char, size_t, stream))              \
  X(load_module, cuModuleLoadDataEx, cuModuleLoadDataEx,                                           \
    (module_handle *, const void *, unsigned, jit_option *, void **))                              \
  X(unload_module, cuModuleUnload, cuModuleUnload, (module_handle))                                \
  X(get_function, cuModuleGetFunction, cuModuleGetFunction,                                        \
    (function *, module_handle, const char *))                                                     \
  X(launch, cuLaunchKernel, cuLaunchKernel,                                                        \
    (function, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, stream,       \
     void **, void **))

template <class Signature> struct entry_point {
  Signature *call;
  const char *name;
};

struct driver {
  // NOLINTBEGIN(bugprone-macro-parentheses)
#define EARTH_DECLARE(member, name, symbol, parameters)                                            \
  entry_point<result parameters> member{nullptr, #name};
  // NOLINTEND(bugprone-macro-parentheses)
  EARTH_CUDA_FUNCTIONS(EARTH_DECLARE)
#undef EARTH_DECLARE

  // Loads the library for good. Returns false, with the cause, if it or a function is missing.
  bool load(const char *library, std::string &why);
  // As "cuInit: CUDA_ERROR_NO_DEVICE (no CUDA-capable device is detected)".
  std::string describe(const char *call, result error) const;
};

} // namespace earth::offload::cuda
