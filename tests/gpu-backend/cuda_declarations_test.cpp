// Checks our declarations of the driver API against the toolkit's. It passes by compiling.
#ifdef EARTH_TEST_HAS_CUDA_H

#include "cuda_driver.h"
#include "fake-cuda/fake_gpu.h"

#include <cuda.h>

#include <string_view>
#include <type_traits>

namespace earth::offload::cuda {
namespace {

template <class Ours, class Theirs> struct same_enum {
  static_assert(std::is_same_v<std::underlying_type_t<Ours>, std::underlying_type_t<Theirs>>);
  using type = Theirs;
};

// Our types with our three enums replaced by the toolkit's. All others must be the same already.
template <class T> struct theirs : std::type_identity<T> {};
template <class T> using theirs_t = typename theirs<T>::type;
template <> struct theirs<result> : same_enum<result, CUresult> {};
template <> struct theirs<attribute> : same_enum<attribute, CUdevice_attribute> {};
template <> struct theirs<jit_option> : same_enum<jit_option, CUjit_option> {};
template <class T> struct theirs<T *> : std::type_identity<theirs_t<T> *> {};
template <class Result, class... Parameters>
struct theirs<Result(Parameters...)>
    : std::type_identity<theirs_t<Result>(theirs_t<Parameters>...)> {};

// cuda.h turns a name into its symbol by a macro, which has been expanded when it gets here.
#define EARTH_QUOTE(text) std::string_view(#text)
#define EARTH_CHECK(member, name, symbol, parameters)                                              \
  static_assert(EARTH_QUOTE(name) == #symbol);                                                     \
  static_assert(std::is_same_v<theirs_t<result parameters>, decltype(name)>);
EARTH_CUDA_FUNCTIONS(EARTH_CHECK)

constexpr bool equal(auto ours, auto toolkits) {
  return static_cast<unsigned>(ours) == static_cast<unsigned>(toolkits);
}

static_assert(equal(result::success, CUDA_SUCCESS));
static_assert(equal(result::out_of_memory, CUDA_ERROR_OUT_OF_MEMORY));
static_assert(equal(result::not_ready, CUDA_ERROR_NOT_READY));
static_assert(equal(attribute::multiprocessors, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT));
static_assert(equal(attribute::threads_per_multiprocessor,
                    CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR));
static_assert(equal(attribute::compute_capability_major,
                    CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR));
static_assert(equal(attribute::compute_capability_minor,
                    CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR));
static_assert(equal(jit_option::error_log_buffer, CU_JIT_ERROR_LOG_BUFFER));
static_assert(equal(jit_option::error_log_buffer_size, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES));
static_assert(equal(stream_non_blocking, CU_STREAM_NON_BLOCKING));
static_assert(equal(event_disable_timing, CU_EVENT_DISABLE_TIMING));
static_assert(equal(pinned_for_all_contexts, CU_MEMHOSTALLOC_PORTABLE));

static_assert(equal(fake_cuda::invalid_value, CUDA_ERROR_INVALID_VALUE));
static_assert(equal(fake_cuda::not_initialized, CUDA_ERROR_NOT_INITIALIZED));
static_assert(equal(fake_cuda::deinitialized, CUDA_ERROR_DEINITIALIZED));
static_assert(equal(fake_cuda::no_device, CUDA_ERROR_NO_DEVICE));
static_assert(equal(fake_cuda::invalid_device, CUDA_ERROR_INVALID_DEVICE));
static_assert(equal(fake_cuda::invalid_ptx, CUDA_ERROR_INVALID_PTX));
static_assert(equal(fake_cuda::invalid_context, CUDA_ERROR_INVALID_CONTEXT));
static_assert(equal(fake_cuda::invalid_handle, CUDA_ERROR_INVALID_HANDLE));
static_assert(equal(fake_cuda::not_found, CUDA_ERROR_NOT_FOUND));
static_assert(equal(fake_cuda::illegal_address, CUDA_ERROR_ILLEGAL_ADDRESS));

} // namespace
} // namespace earth::offload::cuda

#endif
