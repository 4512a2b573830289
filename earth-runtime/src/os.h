// What the runtime asks of Linux. None of it changes errno, which belongs to the user's program.
#pragma once

#include <atomic>
#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <cstdlib>

namespace earth::runtime {

inline constexpr uint64_t microsecond = 1000; // Times are in nanoseconds.
inline constexpr uint64_t forever = UINT64_MAX;

// An OS thread of the runtime ends after this long without work. Otherwise a process whose main
// thread has called pthread_exit would never end.
inline constexpr uint64_t os_thread_lifetime = 1'000'000 * microsecond;

// How badly the caller wants memory.
enum class need : uint8_t {
  optional,  // It would only be faster.
  basic,     // It could make no threads without. Only a limit on address space refuses this.
  essential, // Work that has begun depends on it.
};

class errno_keeper {
public:
  errno_keeper() = default;
  errno_keeper(const errno_keeper &) = delete;
  ~errno_keeper() { errno = saved_; }

private:
  int saved_ = errno;
};

uint64_t now();
void yield_processor();

// Sleeps while `word` holds `value`, for at most `timeout`. Returns whether it has changed, and
// then acquires what was released with the change.
bool sleep_while(std::atomic<uint32_t> &word, uint32_t value, uint64_t timeout);

// Uses only the address of `word`, whose owner may have gone.
void wake_sleeper_on(std::atomic<uint32_t> *word);

// The first call takes milliseconds if the process has several OS threads.
bool can_fence_all_os_threads();

// Returns once every OS thread of the process has passed a full memory barrier.
void fence_all_os_threads();

// Starts a detached OS thread in which asynchronous signals are blocked. A `stack_size` of 0 asks
// for the default. `entry` must hold an os_thread_life.
[[nodiscard]] bool start_os_thread(void *(*entry)(void *), void *argument, size_t stack_size = 0);

// Names the calling OS thread for debuggers and `top`, and at its end uncounts its address space.
class os_thread_life {
public:
  explicit os_thread_life(const char *name);
  os_thread_life(const os_thread_life &) = delete;
  ~os_thread_life();
};

// Address space that takes memory only where it is touched, or null.
void *map_lazily(size_t size);

// Aligned to a cache line, or null. Release it with free().
[[nodiscard]] void *try_allocate_aligned(size_t size);

// Uninitialised room for some objects, which is null if there is no memory.
template <class Object> class buffer {
public:
  explicit buffer(size_t count)
      : objects_(count < PTRDIFF_MAX / sizeof(Object)
                     ? static_cast<Object *>(try_allocate_aligned((count + 1) * sizeof(Object)))
                     : nullptr) {}
  buffer(const buffer &) = delete;
  ~buffer() {
    const errno_keeper keep;
    std::free(objects_);
  }

  Object *get() const { return objects_; }
  Object &operator[](size_t index) const { return objects_[index]; }

private:
  Object *const objects_;
};

[[noreturn]] void stop(const char *function, const char *reason);

// For where there is no sequential way to go on. `purpose` is such as "a frame".
[[noreturn]] void stop_for_lack_of_memory(const char *purpose);

template <class Object> Object *needed_for(const char *purpose, Object *memory) {
  if (memory == nullptr) [[unlikely]]
    stop_for_lack_of_memory(purpose);
  return memory;
}

// One word, so that every join can have one, and a forked child can simply replace it.
class mutex {
public:
  void lock() {
    uint32_t expected = unlocked;
    // Acquire pairs with unlock(). A failure publishes nothing.
    if (!state_.compare_exchange_strong(expected, locked, std::memory_order_acquire,
                                        std::memory_order_relaxed))
      lock_contended();
  }

  void unlock() {
    // Release pairs with lock().
    if (state_.exchange(unlocked, std::memory_order_release) == contended)
      wake_sleeper_on(&state_);
  }

private:
  enum : uint32_t { unlocked, locked, contended };
  void lock_contended();
  std::atomic<uint32_t> state_{unlocked};
};

} // namespace earth::runtime
