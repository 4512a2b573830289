// Keeps what MPI leaks out of LeakSanitizer's report, in a program that has it.
#pragma once

#include <cstddef>

#pragma GCC visibility push(default)
extern "C" {
[[gnu::weak]] void __lsan_disable();
[[gnu::weak]] void __lsan_enable();
[[gnu::weak]] void __lsan_do_leak_check();
[[gnu::weak]] void __lsan_register_root_region(const void *first, size_t size);
}
#pragma GCC visibility pop

namespace earth::nodes {

// What this OS thread allocates meanwhile is not reported.
class excused_leaks {
public:
  excused_leaks() {
    if (&__lsan_disable != nullptr)
      __lsan_disable();
  }
  excused_leaks(const excused_leaks &) = delete;
  ~excused_leaks() {
    if (&__lsan_enable != nullptr)
      __lsan_enable();
  }
};

// The check is made only once, so it will not see what MPI drops at its end.
inline void check_for_leaks_now(const void *roots, size_t size) {
  if (&__lsan_do_leak_check == nullptr)
    return;
  __lsan_register_root_region(roots, size);
  __lsan_do_leak_check();
}

} // namespace earth::nodes
