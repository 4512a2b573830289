// Unless the watch is `none`, the watcher serves the SU again within a bounded time, so no read is
// lost. It takes a long sleep only after it has said so in `is_resting` and seen `none` once more.
// The SU stores the watch and then loads `is_resting`. All four are seq_cst, as in sleeper.h.
#include "ring_watcher.h"

#include "io_ring.h"
#include "sleeper.h"
#include "synchronization_unit.h"

#include <memory>

namespace earth::runtime {
namespace {

constexpr uint64_t standby_period = 1000 * microsecond;
// Reached only if the reads are that slow, or if an EU took the last result first.
constexpr uint64_t longest_wait = 100'000 * microsecond;

struct watcher_state {
  std::atomic<ring_watch> duty{ring_watch::none};
  // Spares the SU a system call for each of a chain of reads, between which the watch is `none`.
  std::atomic<bool> is_resting{true};
  sleeper sleep{sleeper::stopped};
  bool has_failed_to_start = false; // The SU's.
};
constinit watcher_state watcher;

ring_watch duty() { return watcher.duty.load(std::memory_order_seq_cst); }

// Sleeps if `is_idle()` still holds. False if the time ran out.
template <class Test> bool nap(uint64_t timeout, Test is_idle) {
  watcher.sleep.announce(sleeper::asleep);
  const bool was_called = !is_idle() || watcher.sleep.sleep(timeout);
  return !watcher.sleep.retract(sleeper::asleep) || was_called;
}

// False once the OS thread should end.
bool rest() {
  watcher.is_resting.store(true, std::memory_order_seq_cst);
  if (nap(os_thread_lifetime, [] { return duty() == ring_watch::none; }))
    return true;
  watcher.sleep.announce(sleeper::stopped);
  return duty() != ring_watch::none && watcher.sleep.retract(sleeper::stopped);
}

void keep_watch() {
  if (duty() != ring_watch::full)
    nap(standby_period, [] { return duty() != ring_watch::full; });
  else if (!await_ring(longest_wait))
    nap(standby_period, [] { return true; });
  serve_su();
  if (duty() == ring_watch::full) // Another server may hold the SU, and need this core to finish.
    yield_processor();
}

void *watcher_main(void *) {
  const os_thread_life life("earth-reads");
  do {
    watcher.is_resting.store(false, std::memory_order_seq_cst);
    do
      keep_watch();
    while (duty() != ring_watch::none);
  } while (rest());
  return nullptr;
}

} // namespace

bool set_ring_watch(ring_watch wanted) {
  if (duty() != wanted) {
    watcher.duty.store(wanted, std::memory_order_seq_cst);
    const bool must_rouse =
        wanted == ring_watch::full ||
        (wanted == ring_watch::standby && watcher.is_resting.load(std::memory_order_seq_cst));
    // One that cannot start stays "awake", so nobody tries it again.
    if (must_rouse && watcher.sleep.rouse() == sleeper::stopped)
      watcher.has_failed_to_start = !start_os_thread(watcher_main, nullptr);
  }
  return !watcher.has_failed_to_start;
}

void forget_ring_watcher_after_fork() { std::construct_at(&watcher); }

} // namespace earth::runtime
