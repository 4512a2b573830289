// The runtime's vocabulary:
//
//   thread    A non-preemptive piece of work. The other kind is always called an OS thread.
//   frame     The memory that threads share their values through.
//   slot      A count of signals that enables a thread on reaching zero.
//   join      The slot that the caller of a plan waits on, with the outcome of its threads.
//   EU        An OS thread that runs threads. A *worker* is one that the runtime has started. A
//             *visitor* is one of the user's, for as long as it is inside a site.
//   SU        The synchronization unit, which starts split-phase operations and signals their ends.
//
// Workers run anybody's threads. A visitor runs only those of its own visit: another's might hold
// it long after its own have ended, or wait for something that it has yet to do.
#pragma once

#include "deque.h"
#include "frame_pool.h"
#include "inbox.h"
#include "scratch.h"
#include "sleeper.h"
#include "stack.h"

#include <utility>

namespace earth::runtime {

class join;
struct safeguard;

// How a thread came to run, which decides its budget.
enum class start : uint8_t {
  inline_,  // On the stack of the thread that made or enabled it.
  apart,    // On the same EU, and a stack of its own.
  stolen,   // On another EU.
  borrowed, // On top of a waiting stack, for lack of another.
};

struct thread {
  // Returns how many of its join's units it has finished. It may free or requeue the record.
  uint64_t (*run)(thread &self, execution_unit &eu, start how) = nullptr;
  join *parent = nullptr;
  thread *next = nullptr; // In whichever list holds it.
};

// One run of a site or of earth_run.
struct visit {
  execution_unit *visitor = nullptr; // Of the outermost visit.
  unsigned nesting = 0;
  uint64_t started = 0;
  uint64_t expected_time = forever;
  bool is_by_hand = false;
  bool allocates = false;
  bool is_spread = false;     // It is a share of a spread loop, or inside one.
  safeguard *guard = nullptr; // See shelter.h.
};

// What the running stack is doing.
struct activity {
  const visit *within = nullptr;
  join *parent = nullptr;
  uint64_t finished_units = 0; // Of `parent`, which has yet to be told.
};

// A stack that cannot go on until resume() is called.
struct waiter {
  execution_unit *eu = nullptr;
  stack *suspended = nullptr;
  waiter *next = nullptr;
  bool is_resumed = false; // Only its EU reads and writes this.
};

// One writer, and readers that need no order: relaxed throughout.
class counter {
public:
  void add(uint64_t amount) { value_.store(read() + amount, std::memory_order_relaxed); }
  uint64_t read() const { return value_.load(std::memory_order_relaxed); }

private:
  std::atomic<uint64_t> value_{0};
};

// Credit given to a nested site: see site.cpp.
struct loan {
  int64_t *credit = nullptr;
  uint64_t amount = 0;
  uint64_t time = 0;
};

// While there are any, EARTH_STRESS does not shuffle: later work may never end, so the earliest
// must not wait behind it. Relaxed: a visit is counted before it makes threads.
extern constinit std::atomic<unsigned> hopeful_visits;

// Never freed, so a late signaller may always touch it.
struct execution_unit {
  explicit execution_unit(bool worker)
      : is_worker(worker), sleep(worker ? sleeper::stopped : sleeper::awake) {}

  // Any OS thread may use these.
  deque ready;
  alignas(cache_line) const bool is_worker;
  unsigned number = 0;            // The first visitor is 0, and the workers follow.
  execution_unit *next = nullptr; // Among all EUs.
  sleeper sleep;
  inbox<waiter> resumed;

  // Only the EU itself uses these, but for claiming the record and reading the atomics.
  alignas(cache_line) std::atomic<bool> is_claimed{true};
  std::atomic<bool> is_in_biased_section{false}; // See biased_lock.h.
  activity doing;
  int *error = nullptr; // The errno of its OS thread.
  stack *running = nullptr;
  stack native;
  stack_cache spare_stacks;
  stack &(*job)(execution_unit &, void *) = nullptr; // For the stack about to start, which then
  void *job_argument = nullptr;                      // switches to the stack returned.
  std::atomic<waiter *> resumable{nullptr}; // Taken from `resumed`. Relaxed: others only peek.
  unsigned waiting_stacks = 0;
  execution_unit *last_victim = nullptr;
  uint64_t random_state = 0;
  int64_t poll_period = 0;
  uint64_t last_poll = 0;
  counter threads_made;
  counter steals;
  counter hopeful_progress; // These three are for the watchdog.
  std::atomic<safeguard *> hoping_under{nullptr};
  std::atomic<int> os_thread{0};
  frame_pool pool;
  scratch_cache spare_scratch;
  bool has_loans = false;
  loan loans[32];

  // What steal() and the shared queue filter by.
  const execution_unit *restriction() const { return is_worker ? nullptr : this; }
  bool has_resumable() const {
    return resumable.load(std::memory_order_relaxed) != nullptr || !resumed.is_empty();
  }

  // The stack that was resumed first, or null.
  waiter *take_resumed() {
    waiter *oldest = resumable.load(std::memory_order_relaxed);
    if (oldest == nullptr)
      oldest = resumed.take_all();
    if (oldest != nullptr)
      resumable.store(oldest->next, std::memory_order_relaxed);
    return oldest;
  }

  // For EARTH_STRESS: Knuth's MMIX generator, of which only the high bits are good.
  uint64_t random() {
    random_state = random_state * 6364136223846793005U + 1442695040888963407U;
    return random_state >> 33;
  }
  bool stress_strikes(unsigned one_in) {
    return settings.stress && hopeful_visits.load(std::memory_order_relaxed) == 0 &&
           random() % one_in == 0;
  }

  // Null if there is no memory.
  template <class Record, class... Arguments>
  [[nodiscard]] Record *try_make(Arguments &&...arguments) {
    void *memory = pool.try_allocate(sizeof(Record));
    return memory != nullptr ? new (memory) Record(std::forward<Arguments>(arguments)...) : nullptr;
  }
  template <class Record> void unmake(Record &record) { pool.release(&record, sizeof record); }
};

// Null outside the runtime's threads.
extern constinit thread_local execution_unit *this_eu;

// Any OS thread, through its pool if it is an EU.
[[nodiscard]] inline void *try_allocate(size_t size) {
  return this_eu != nullptr ? this_eu->pool.try_allocate(size)
                            : frame_pool::try_allocate_unpooled(size);
}
inline void release(void *memory, size_t size) {
  if (this_eu != nullptr)
    this_eu->pool.release(memory, size);
  else
    std::free(memory);
}

// Any OS thread. The list only grows, at its head.
execution_unit *first_eu();

// Makes the calling OS thread a visitor, until leave_visit(). The first visit also makes the
// workers' records, but starts none of them. Null if there is no memory for its own record.
execution_unit *enter_visit();
void leave_visit(execution_unit &visitor);

// Makes the calling OS thread the one behind `eu`.
void occupy(execution_unit &eu);

// The sum of one counter over all EUs, including those of the process that we were forked from.
uint64_t total(counter execution_unit::*which);

void forget_eus_after_fork();

} // namespace earth::runtime
