// Keeps what MPI leaks out of LeakSanitizer's report, in a program that has it.
#pragma once

#include <atomic>
#include <cstddef>

#pragma GCC visibility push(default)
extern "C" {
[[gnu::weak]] int __sanitizer_install_malloc_and_free_hooks(void (*)(const void *, size_t),
                                                            void (*)(const void *));
[[gnu::weak]] void __lsan_ignore_object(const void *object);
[[gnu::weak]] void __lsan_do_leak_check();
[[gnu::weak]] void __lsan_register_root_region(const void *first, size_t size);
}
#pragma GCC visibility pop

namespace earth::nodes {

// What is allocated meanwhile is not reported, also by the OS threads that MPI starts.
class excused_leaks {
public:
  excused_leaks() {
    const auto excuse = [](const void *object, size_t) {
      if (is_excusing_.load(std::memory_order_relaxed))
        __lsan_ignore_object(object);
    };
    if (&__lsan_ignore_object != nullptr)
      __sanitizer_install_malloc_and_free_hooks(excuse, [](const void *) {});
  }
  excused_leaks(const excused_leaks &) = delete;
  ~excused_leaks() { is_excusing_.store(false, std::memory_order_relaxed); }

private:
  static inline std::atomic<bool> is_excusing_{true}; // Relaxed: it publishes nothing.
};

// The check is made only once, so it will not see what MPI drops at its end.
inline void check_for_leaks_now(const void *roots, size_t size) {
  if (&__lsan_do_leak_check == nullptr)
    return;
  __lsan_register_root_region(roots, size);
  __lsan_do_leak_check();
}

} // namespace earth::nodes
