/* Annotations for earthcc and earthc++. Under any other compiler each has its sequential meaning,
 * so the source stays portable. docs/guide.md says what each one promises. */
#ifndef EARTH_H
#define EARTH_H

#include <stdlib.h>
#include <sys/types.h>
#include <unistd.h>

/* The drivers define __EARTH__. Define it yourself when loading the plugin into plain clang. */
#if defined(__EARTH__) && defined(__clang__)

/* Never called. It shows the pass where an exception from the marked statement would land. */
#ifdef __cplusplus
extern "C" __attribute__((weak)) void earth_unwind_probe(void);
#define EARTH_MARKER_(kind) (__builtin_is_constant_evaluated() ? 0 : __builtin_annotation(0, kind))
#else
extern __attribute__((weak)) void earth_unwind_probe(void);
#define EARTH_MARKER_(kind) __builtin_annotation(0, kind)
#endif

/* The marked statement is an `else` branch, because a `for` wrapper would capture its `break` and
 * `continue`. */
/* clang-format off */
#define EARTH_MARK_(kind)                                                                          \
  _Pragma("clang diagnostic push")                                                                 \
  _Pragma("clang diagnostic ignored \"-Wdangling-else\"")                                          \
  _Pragma("clang diagnostic ignored \"-Wsometimes-uninitialized\"")                                \
  if (EARTH_MARKER_(kind)) earth_unwind_probe(); else                                              \
  _Pragma("clang diagnostic pop")
/* clang-format on */

#define earth_forall(...)                                                                          \
  for (__VA_ARGS__)                                                                                \
  EARTH_MARK_("earth.forall")
#define earth_parallel EARTH_MARK_("earth.parallel")
#define earth_task EARTH_MARK_("earth.task")
#define earth_ordered EARTH_MARK_("earth.ordered")
#define EARTH_REMOTE __attribute__((annotate("earth.remote")))
#define EARTH_PURE __attribute__((annotate("earth.pure")))
#define EARTH_SERIAL __attribute__((annotate("earth.serial")))

/* The pass replaces each call of earth_mark_far_. Anything but a plain pointer, such as an
 * iterator, passes through with no mark. */
#ifdef __cplusplus
extern "C" void earth_mark_far_(const volatile void *) __attribute__((nothrow));
#if __cplusplus >= 201402L
extern "C++" {
template <class T> __attribute__((always_inline)) constexpr T *earth_far_(T *pointer, int) {
  if (!__builtin_is_constant_evaluated())
    earth_mark_far_((const volatile void *)pointer);
  return pointer;
}
template <class T> __attribute__((always_inline)) constexpr T earth_far_(T &&other, long) {
  return static_cast<T &&>(other);
}
}
#define earth_far(pointer) earth_far_((pointer), 0)
#else
#define earth_far(pointer) (pointer)
#endif
#else
extern void earth_mark_far_(const volatile void *) __attribute__((nothrow));
/* clang-format off */
#define earth_far(pointer)                                                                         \
  __extension__({                                                                                  \
    _Pragma("clang diagnostic push") _Pragma("clang diagnostic ignored \"-Wshadow\"")              \
    __auto_type earth_far_ = (pointer);                                                            \
    _Pragma("clang diagnostic pop")                                                                \
    earth_mark_far_((const volatile void *)earth_far_);                                            \
    earth_far_;                                                                                    \
  })
/* clang-format on */
#endif

/* As pread. Inside a thread, the EU runs other threads until the data has arrived. */
#ifdef __cplusplus
extern "C" ssize_t earth_pread(int, void *, size_t, off_t);
#else
extern ssize_t earth_pread(int, void *, size_t, off_t);
#endif

#else

#define earth_forall for
#define earth_parallel
#define earth_task
#define earth_ordered
#define EARTH_REMOTE
#define EARTH_PURE
#define EARTH_SERIAL
#define earth_far(pointer) (pointer)
#define earth_pread pread

#endif

/* -fearth-check runs on one node. */
#if defined(__EARTH__) && defined(__clang__) && !defined(__EARTH_CHECK__)

#define EARTH_GLOBAL __attribute__((address_space(69)))

#ifdef __cplusplus
extern "C" {
#endif
/* As calloc. Under mpirun each node holds one block of the elements; or blocks of `block` elements
 * are dealt out in turn; or one node, counted modulo their number, holds all. */
__attribute__((malloc, nothrow)) void EARTH_GLOBAL *earth_global_alloc(size_t count, size_t size);
__attribute__((malloc, nothrow)) void EARTH_GLOBAL *
earth_global_alloc_cyclic(size_t count, size_t size, size_t block);
__attribute__((malloc, nothrow)) void EARTH_GLOBAL *earth_global_alloc_on(size_t count, size_t size,
                                                                          unsigned node);
__attribute__((nothrow)) void earth_global_free(void EARTH_GLOBAL *memory);
__attribute__((const, nothrow)) unsigned earth_node_count(void);
__attribute__((pure, nothrow)) unsigned earth_node_of(const void EARTH_GLOBAL *address);
#ifdef __cplusplus
}

/* In C, clang lets these take global pointers by itself. As templates they lose to the library's
 * own. */
#if __cplusplus >= 201103L
extern "C++" {
#include <string.h>
#define EARTH_COPY_(name, To, From)                                                                \
  template <int = 0> To *name(To *to, const From *from, size_t size) noexcept {                    \
    __builtin_##name(to, from, size);                                                              \
    return to;                                                                                     \
  }
EARTH_COPY_(memcpy, void EARTH_GLOBAL, void)
EARTH_COPY_(memcpy, void, void EARTH_GLOBAL)
EARTH_COPY_(memcpy, void EARTH_GLOBAL, void EARTH_GLOBAL)
EARTH_COPY_(memmove, void EARTH_GLOBAL, void)
EARTH_COPY_(memmove, void, void EARTH_GLOBAL)
EARTH_COPY_(memmove, void EARTH_GLOBAL, void EARTH_GLOBAL)
#undef EARTH_COPY_
template <int = 0>
void EARTH_GLOBAL *memset(void EARTH_GLOBAL *to, int byte, size_t size) noexcept {
  __builtin_memset(to, byte, size);
  return to;
}
namespace std {
using ::memcpy;
using ::memmove;
using ::memset;
} // namespace std
}
#endif
#endif

#else

#define EARTH_GLOBAL
#define earth_global_alloc calloc
#define earth_global_alloc_cyclic(count, size, block) ((void)(block), calloc(count, size))
#define earth_global_alloc_on(count, size, node) ((void)(node), calloc(count, size))
#define earth_global_free free
#define earth_node_count() 1U
#define earth_node_of(address) ((void)(address), 0U)

#endif

#endif
