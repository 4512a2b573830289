// <earth/runtime.h>. A run is a join with one unit for each enabled thread and each call in flight.
// In a FIFO run the enabled threads wait in a ready queue, and its servers hold the units.
#include "by_hand.h"

#include "blocking_pool.h"
#include "exports.h"
#include "idle.h"
#include "join.h"
#include "ready_queue.h"
#include "synchronization_unit.h"
#include "timer.h"
#include "trace.h"
#include "visit.h"

#include <cstring>
#include <tuple>

namespace earth::runtime {
namespace {

// Threads have no program order, so they all share one position.
constexpr uint64_t any_position = 1;

// Taken from the join at a time, so that EUs do not fight over its count for each thread.
constexpr uint64_t units_in_advance = 64;

struct run : join {
  run(execution_unit &eu, bool fifo) : join(eu, 1), is_fifo(fifo) {}

  template <class Call> void attempt_unless_failed(int &error, Call call) {
    if (!has_failed())
      attempt(any_position, error, call);
  }

  const bool is_fifo;
  ready_queue queue{eu_count()};
};

// Each enabling has a record, since a slot that resets may fire again before its thread starts.
struct hand_thread : thread {
  ready_entry entry;
};

struct split_phase_call : blocking_request {
  run *parent = nullptr;
  void (*function)(void *) = nullptr;
  void *arguments = nullptr;
  earth_slot *slot = nullptr;
};

struct timed_signal : timer {
  earth_slot *slot = nullptr;
  run *parent = nullptr;
};

// Any OS thread that holds a unit of `parent`.
void take_unit(run &parent, bool is_its_thread) {
  if (!is_its_thread)
    return parent.add_units(1);
  uint64_t &spare = this_eu->doing.finished_units;
  if (spare == 0) {
    parent.add_units(units_in_advance);
    spare = units_in_advance;
  }
  --spare;
}

uint64_t run_hand_thread(thread &self, execution_unit &eu, start) {
  const hand_thread own = static_cast<hand_thread &>(self);
  eu.unmake(static_cast<hand_thread &>(self));
  eu.threads_made.add(1);
  const trace_slice slice(trace_label{unnamed_thread});
  static_cast<run &>(*own.parent).attempt_unless_failed(*eu.error, [&] {
    own.entry.function(own.entry.frame);
  });
  return 1;
}

template <bool is_traced> void serve_queue(run &parent, execution_unit &eu) {
  server_state state;
  for (;;) {
    const ready_entry next = parent.queue.take(eu, state);
    // After an exception the queue stays as it is, since the threads in it would be skipped.
    if (next.function == nullptr || parent.has_failed())
      return;
    eu.threads_made.add(1);
    if constexpr (is_traced)
      switch_slice({unnamed_thread});
    next.function(next.frame);
    if constexpr (is_traced)
      switch_slice({});
  }
}

uint64_t run_server(thread &self, execution_unit &eu, start) {
  run &parent = static_cast<run &>(*self.parent);
  eu.unmake(static_cast<hand_thread &>(self));
  const trace_slice none(trace_label{}); // It also ends the slice of a thread that has thrown.
  const auto serve = is_tracing() ? serve_queue<true> : serve_queue<false>;
  parent.attempt_unless_failed(*eu.error, [&] { serve(parent, eu); });
  return 1;
}

// What the deques carry for `ready`: the thread itself, or a server of the queue that it is in.
hand_thread &make_thread(run &parent, ready_entry ready) {
  return *new (needed_for("a thread", try_allocate(sizeof(hand_thread))))
      hand_thread{{parent.is_fifo ? run_server : run_hand_thread, &parent}, ready};
}

void enable_thread(run &parent, ready_entry ready, bool may_be_a_thread) {
  take_unit(parent, may_be_a_thread && this_eu != nullptr && this_eu->doing.parent == &parent);
  enable_from_anywhere(make_thread(parent, ready));
}

void enable_servers(run &parent, unsigned count, bool may_be_a_thread) {
  for (; count > 0; --count)
    enable_thread(parent, {}, may_be_a_thread);
}

void spawn(run &parent, ready_entry ready) {
  if (parent.is_fifo)
    enable_servers(parent, parent.queue.push(ready), true);
  else
    enable_thread(parent, ready, true);
}

void signal_atomically(run &parent, earth_slot &slot, bool may_be_a_thread) {
  // Read first: unless ours is the last signal, the frame may be gone right after it.
  const ready_entry ready{slot.thread, slot.frame};
  const uint32_t reset = slot.reset;

  // One exchange both fires and resets, so a signal for the next round cannot fall between them.
  // Release publishes our operand; acquire gives the last signaller all the others.
  const std::atomic_ref count(slot.count);
  uint32_t before = count.load(std::memory_order_relaxed);
  do {
    if (before == 0)
      stop_for_excess_signal();
  } while (!count.compare_exchange_weak(before, before == 1 ? reset : before - 1,
                                        std::memory_order_acq_rel, std::memory_order_relaxed));
  if (before == 1)
    enable_thread(parent, ready, may_be_a_thread);
}

// There is at least one slot, and all belong to one run.
[[gnu::noinline]] void signal(slot_list slots, bool may_be_a_thread) {
  run &parent = *static_cast<run *>(slots.front()->run);
  if (!parent.is_fifo) {
    for (earth_slot *slot : slots)
      signal_atomically(parent, *slot, may_be_a_thread);
    return;
  }
  // A completion that came while this thread ran was first, so it goes into the queue first.
  if (may_be_a_thread)
    serve_su_if_shared();
  enable_servers(parent, parent.queue.signal(slots), may_be_a_thread);
}

// The queue of a run that is not FIFO has no favourite, so it declines.
[[gnu::always_inline]] inline bool try_to_signal_quickly(slot_list slots) {
  execution_unit *eu = this_eu;
  return eu != nullptr && is_su_quiet() &&
         static_cast<run *>(slots.front()->run)->queue.try_to_signal_quickly(*eu, slots);
}

run &current_run(const char *caller) {
  const execution_unit *eu = this_eu;
  if (eu == nullptr || !eu->doing.within->is_by_hand)
    stop(caller, "called outside the threads of earth_run");
  return static_cast<run &>(*eu->doing.parent);
}

void make_call(blocking_request &operation) {
  auto &self = static_cast<split_phase_call &>(operation);
  const trace_slice slice(trace_label{unnamed_thread});
  self.parent->lend_ambient_state();
  self.parent->attempt_unless_failed(errno, [&] { self.function(self.arguments); });
  self.parent->collect_fp_flags();
}

template <class Operation> void signal_and_release(request &operation) {
  auto &self = static_cast<Operation &>(operation);
  run &parent = *self.parent;
  // After an exception the slot's frame may have been unwound, and its thread would be skipped.
  if (self.slot != nullptr && !parent.has_failed())
    signal({&self.slot, 1}, false);
  release(&self, sizeof self);
  parent.finish_units(1);
}

template <class Operation> Operation &make_request(run &parent, earth_slot *slot) {
  take_unit(parent, true);
  auto &operation = *needed_for("a split-phase operation", this_eu->try_make<Operation>());
  operation.complete = signal_and_release<Operation>;
  operation.requester = this_eu;
  operation.visitor = &parent.visitor();
  operation.parent = &parent;
  operation.slot = slot;
  return operation;
}

exception *run_from(execution_unit &eu, ready_entry first, bool is_fifo) {
  run whole(eu, is_fifo);
  if (is_fifo) {
    can_fence_all_os_threads();            // Before the run starts any, while asking is quick.
    std::ignore = whole.queue.push(first); // The first server follows.
  }
  return whole.wait(eu, &make_thread(whole, first));
}

} // namespace
} // namespace earth::runtime

using namespace earth::runtime;

void earth_run_with(unsigned flags, earth_thread *thread, void *frame) {
  const int error = errno;
  const bool is_wakeful = (flags & EARTH_RUN_AWAKE) != 0;
  if (is_wakeful)
    count_wakeful_runs(1);
  exception *thrown = nullptr;
  visit current{.is_by_hand = true};
  const bool has_run = make_visit(current, [&](execution_unit &eu) {
    thrown = run_from(eu, {thread, frame}, (flags & EARTH_RUN_FIFO) != 0);
  });
  if (!has_run)
    stop_for_lack_of_memory("an EU");
  if (is_wakeful)
    count_wakeful_runs(-1);
  errno = error;
  rethrow_if_any(thrown);
}

void earth_run(earth_thread *thread, void *frame) { earth_run_with(0, thread, frame); }

void *earth_frame_alloc(size_t size) { return needed_for("a frame", try_allocate(size)); }

void earth_frame_free(void *frame, size_t size) {
  if (frame != nullptr)
    release(frame, size);
}

void earth::runtime::signal_from_outside_run(earth_slot *slot) { signal({&slot, 1}, false); }

void earth_spawn(earth_thread *thread, void *frame) {
  spawn(current_run(__func__), {thread, frame});
}

void earth_slot_init(earth_slot *slot, uint32_t count, uint32_t reset, earth_thread *thread,
                     void *frame) {
  run &parent = current_run(__func__);
  *slot = {count != 0 ? count : reset, reset, thread, frame, &parent};
  if (count == 0)
    spawn(parent, {thread, frame});
}

void earth_split_phase_call(void (*call)(void *arguments), void *arguments, earth_slot *slot) {
  auto &operation = make_request<split_phase_call>(current_run(__func__), slot);
  operation.call = make_call;
  operation.function = call;
  operation.arguments = arguments;
  start_blocking_call(operation);
}

void earth_signal_at(earth_slot *slot, uint64_t time) {
  auto &operation = make_request<timed_signal>(current_run(__func__), slot);
  operation.due = time;
  start_timer(operation);
}

void earth_signal(earth_slot *slot) { earth_signal_each(&slot, 1); }

void earth_signal_each(earth_slot *const *slots, size_t count) {
  if (count > 0 && !try_to_signal_quickly({slots, count}))
    signal({slots, count}, true);
}

void earth_signal_with(earth_slot *slot, void *destination, const void *value, size_t size) {
  std::memcpy(destination, value, size);
  earth_signal(slot);
}

void earth_slot_add(earth_slot *slot, uint32_t count) {
  if (run &parent = *static_cast<run *>(slot->run); parent.is_fifo)
    return parent.queue.add_to_count(*slot, count);
  // Relaxed: the signal that the caller owes keeps the slot from firing, and publishes this.
  std::atomic_ref(slot->count).fetch_add(count, std::memory_order_relaxed);
}

unsigned earth_eu_count() { return eu_count(); }

unsigned earth_core_count() { return core_count(); }

unsigned earth_limit_eus(unsigned most) {
  if (first_eu() == nullptr)
    limit_eus(most);
  return eu_count();
}

uint64_t earth_now() { return now(); }
