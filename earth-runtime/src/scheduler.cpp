#include "scheduler.h"

#include "address_space.h"
#include "blocking_pool.h"
#include "heartbeat.h"
#include "idle.h"
#include "join.h"
#include "network_wait.h"
#include "ring_reads.h"
#include "shared_queue.h"
#include "synchronization_unit.h"
#include "trace.h"

namespace earth::runtime {
namespace {

// A stack to go on with, or a thread to start, or neither.
struct work {
  waiter *resumed = nullptr;
  thread *ready = nullptr;
  start how = start::apart;

  bool exists() const { return resumed != nullptr || ready != nullptr; }
};

void switch_to(execution_unit &eu, stack &next) {
  switch_stack(*std::exchange(eu.running, &next), next);
}

// Not inlined, so that each call reads the thread-local afresh: a spare stack changes OS threads.
[[gnu::noinline]] void do_job() {
  execution_unit &eu = *this_eu;
  stack &next = eu.job(eu, eu.job_argument);
  eu.spare_stacks.give(*eu.running);
  switch_to(eu, next);
}

[[noreturn]] void stack_main() {
  for (;;)
    do_job();
}

bool reserve_stack(execution_unit &eu, need urgency = need::optional) {
  return eu.spare_stacks.reserve(stack_main, urgency);
}

// Returns the reserved stack, which does the job when it is switched to.
stack &give_job(execution_unit &eu, stack &(*job)(execution_unit &, void *), void *argument) {
  eu.job = job;
  eu.job_argument = argument;
  return eu.spare_stacks.take();
}

// Starts with the last victim, which spreads thieves out and returns them to where work was.
thread *steal(execution_unit &eu) {
  execution_unit *const first = eu.last_victim != nullptr ? eu.last_victim : &eu;
  execution_unit *victim = first;
  do {
    if (thread *stolen = victim != &eu ? victim->ready.steal(eu.restriction()) : nullptr) {
      eu.last_victim = victim;
      eu.steals.add(1);
      return stolen;
    }
    victim = victim->next != nullptr ? victim->next : first_eu();
  } while (victim != nullptr && victim != first);
  return nullptr;
}

// Resumed stacks come first: finishing them frees stacks, where a new thread would need one.
work look_for_work(execution_unit &eu, bool wants_threads) {
  serve_su_if_shared();
  while (waiter *resumed = eu.take_resumed()) {
    resumed->is_resumed = true;
    if (!resumed->suspended->is_in_call) // Or it has lent itself to a thread, and notices later.
      return {.resumed = resumed};
  }
  if (!wants_threads)
    return {};
  if (thread *own = eu.stress_strikes(4) ? eu.ready.steal(nullptr) : eu.ready.pop())
    return {.ready = own};
  if (thread *shared = take_from_shared_queue(eu.restriction()))
    return {.ready = shared};
  return {.ready = steal(eu), .how = start::stolen};
}

// For an EU that is searching. If the time runs out, it finds nothing and is searching still.
work search(execution_unit &eu, bool wants_threads, uint64_t timeout) {
  while (await_work(eu, wants_threads, timeout)) {
    const work found = look_for_work(eu, wants_threads);
    if (found.exists()) {
      end_search(eu);
      return found;
    }
    rest_while_network_is_quiet();
  }
  return {};
}

work find_work(execution_unit &eu, bool wants_threads) {
  const work found = look_for_work(eu, wants_threads);
  if (found.exists())
    return found;
  begin_search(eu);
  const dry_spell dry;
  const bool may_stop = eu.is_worker && eu.waiting_stacks == 0;
  return search(eu, wants_threads, may_stop ? os_thread_lifetime : forever);
}

void run(execution_unit &eu, thread &ready, start how) {
  quicken_heartbeat(eu);
  join::run_apart(eu, ready, how);
}

// Runs threads until a suspended stack can go on, or until this is a worker with no reason to
// exist. It is the job of a stack with nothing beneath it.
stack &run_threads(execution_unit &eu, void *first) {
  work next = *static_cast<work *>(first);
  for (; next.ready != nullptr; next = find_work(eu, true)) {
    if (!eu.running->is_large_enough() && reserve_stack(eu, need::essential)) [[unlikely]] {
      static constinit thread_local work handed_over; // This frame will be gone.
      handed_over = next;
      return give_job(eu, run_threads, &handed_over);
    }
    run(eu, *next.ready, next.how);
  }
  return next.resumed != nullptr ? *next.resumed->suspended : eu.native;
}

void *worker_main(void *record) {
  auto &eu = *static_cast<execution_unit *>(record);
  const os_thread_life life("earth-eu");
  do {
    occupy(eu); // Each time: another OS thread may have come and gone while this one was stopping.
    work first = search(eu, true, os_thread_lifetime);
    // The native stack never counts as large enough, so the first thread already moves off it.
    if (stack &next = run_threads(eu, &first); &next != &eu.native)
      switch_to(eu, next);
  } while (!try_to_stop(eu));
  this_eu = nullptr;
  return nullptr;
}

// Out of line, to keep enable() short.
[[gnu::noinline]] void enable_under_stress(execution_unit &eu, thread &ready) {
  execution_unit &visitor = ready.parent->visitor();
  if (eu.stress_strikes(4) || !eu.ready.push(ready, &visitor))
    add_to_shared_queue(ready, !eu.stress_strikes(4));
  call_for_help(visitor);
  if (eu_count() > 1 && eu.stress_strikes(64))
    yield_processor();
}

} // namespace

void enable(execution_unit &eu, thread &ready) {
  if (settings.stress) [[unlikely]]
    return enable_under_stress(eu, ready);
  execution_unit &visitor = ready.parent->visitor();
  if (!eu.ready.push(ready, &visitor)) [[unlikely]]
    add_to_shared_queue(ready, true);
  call_for_help(visitor);
}

void enable_from_anywhere(thread &ready) {
  execution_unit &visitor = ready.parent->visitor();
  if (this_eu != nullptr && (this_eu->is_worker || this_eu == &visitor))
    return enable(*this_eu, ready);
  add_to_shared_queue(ready, false);
  call_for_help(visitor);
}

// The EU looks for work on the waiting stack, and leaves it only when it has found some. So a short
// wait with nothing else to do costs no switch.
void suspend(execution_unit &eu, waiter &self, awaited what) {
  const outside_shelter outside;
  const trace_slice none(trace_label{});
  const ambient_state ambient;
  const handler_state handlers = exchange_handler_state({});
  const activity doing = eu.doing;
  ++eu.waiting_stacks;
  while (!self.is_resumed) {
    // A join must take threads, for its own may be among them. An operation ends by itself, and
    // more threads would only queue more calls behind a full pool, ring or network.
    const auto is_full = [] {
      return is_blocking_pool_full() || is_ring_full() || is_network_full();
    };
    work found = find_work(eu, what == awaited::threads || (!is_full() && reserve_stack(eu)));
    if (found.resumed != nullptr) {
      if (found.resumed->suspended != eu.running)
        switch_to(eu, *found.resumed->suspended);
    } else if (reserve_stack(eu)) {
      switch_to(eu, give_job(eu, run_threads, &found));
    } else {
      // No deadlock: a thread waits only for threads that start after it does.
      run(eu, *found.ready, start::borrowed);
    }
  }
  --eu.waiting_stacks;
  eu.doing = doing;
  exchange_handler_state(handlers);
  ambient.load();
}

void resume(waiter &suspended) {
  execution_unit &eu = *suspended.eu;
  eu.resumed.post(suspended);
  wake(eu);
}

bool call_on_own_stack(execution_unit &visitor, void (*call)(void *), void *argument) {
  if (!reserve_stack(visitor, need::basic))
    return false;
  std::pair closure{call, argument};
  const auto job = [](execution_unit &eu, void *pair) -> stack & {
    const auto [function, parameter] = *static_cast<decltype(closure) *>(pair);
    function(parameter);
    return eu.native;
  };
  switch_to(visitor, give_job(visitor, job, &closure));
  return true;
}

stack *take_spare_stack(need urgency) {
  stack_cache none;
  stack_cache &spare = this_eu != nullptr ? this_eu->spare_stacks : none;
  if (this_eu == nullptr)
    note_stack_limit_of_this_os_thread();
  return spare.reserve(stack_main, urgency) ? &spare.take() : nullptr;
}

void give_spare_stack(stack &spare) {
  this_eu != nullptr ? this_eu->spare_stacks.give(spare) : share_spare_stack(spare);
}

bool start_worker(execution_unit &worker) {
  // Asked first, since a worker that cannot start would keep its stack.
  return process_space.can_spare_os_thread() && reserve_stack(worker, need::basic) &&
         start_os_thread(worker_main, &worker);
}

} // namespace earth::runtime
