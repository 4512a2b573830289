// Self-timed execution. Each worker is a thread that goes round its jobs and fires those that are
// enabled. When none is, the thread ends, and whoever next publishes a block that it watches
// signals its slot. There is no manager, and a worker may be several blocks ahead of another.
//
// A thread for each firing would be simpler, but would move actors from core to core, away from
// their tokens.
//
// No worker sleeps through news: a publisher stores its count, fences and reads the state, while
// the worker stores `awake`, fences and reads the counts. So either the worker's last round sees
// the count, or the publisher sees `awake` or `asleep` and replaces it.
#include "workers.h"

#include "firing.h"

namespace earth::dataflow::detail {
namespace {

// Any worker, after a fence. In steady state it only reads.
void notify(worker &watcher) {
  if (watcher.state.load(std::memory_order_relaxed) == worker_state::has_news)
    return;
  // Acquire takes over what the sleeper's last thread wrote, and release hands on our news.
  if (watcher.state.exchange(worker_state::has_news, std::memory_order_acq_rel) ==
      worker_state::asleep)
    earth_signal(&watcher.slot);
}

void publish(job &done) {
  const uint64_t blocks = done.issued.load(std::memory_order_relaxed);
  // Relaxed: only this worker writes it.
  if (done.watchers.empty() || done.published.load(std::memory_order_relaxed) == blocks)
    return;
  done.published.store(blocks, std::memory_order_release);
  std::atomic_thread_fence(std::memory_order_seq_cst);
  for (worker *watcher : done.watchers)
    notify(*watcher);
}

void fire_timed(job &next) {
  gpu_stream *stream = next.home->stream;
  const uint64_t start = earth_now();
  fire_block(next);
  if (stream != nullptr)
    finish(*stream);
  const uint64_t elapsed = earth_now() - start;
  if (next.nodes.front()->last_firing.load(std::memory_order_relaxed) == endless)
    next.nanoseconds.push_back(elapsed);
}

// Returns whether any job was enabled. A stream gets a whole round before it is waited for.
bool go_round(worker &self) {
  bool has_fired = false;
  for (job *next : self.jobs) {
    if (!is_enabled(*next))
      continue;
    has_fired = true;
    (self.whole->timed_until != 0 ? fire_timed : fire_block)(*next);
    if (self.stream == nullptr)
      publish(*next);
  }
  if (has_fired && self.stream != nullptr) {
    finish(*self.stream);
    for (job *done : self.jobs)
      publish(*done);
  }
  return has_fired;
}

void work_until_blocked(worker &self) {
  for (;;) {
    while (go_round(self))
      if (self.whole->has_failed.load(std::memory_order_relaxed))
        return;
    worker_state expected = worker_state::awake;
    // After this succeeds, the worker's next thread may be running. Release hands it our state.
    if (self.state.compare_exchange_strong(expected, worker_state::asleep,
                                           std::memory_order_acq_rel))
      return;
    self.state.store(worker_state::awake, std::memory_order_relaxed);
    std::atomic_thread_fence(std::memory_order_seq_cst);
  }
}

void work(void *frame) {
  worker &self = *static_cast<worker *>(frame);
  try {
    work_until_blocked(self);
  } catch (...) {
    self.whole->has_failed.store(true, std::memory_order_relaxed);
    throw;
  }
}

void start(void *frame) {
  layout &whole = *static_cast<layout *>(frame);
  for (auto &[key, each] : whole.workers)
    earth_slot_init(&each.slot, 1, 1, work, &each);
  for (auto &[key, each] : whole.workers)
    earth_signal(&each.slot);
}

} // namespace

void run_workers(layout &whole) {
  if (std::exchange(whole.has_run, true))
    throw std::logic_error("a dataflow graph is executed once");
  earth_run(start, &whole);
  for (const job &each : whole.jobs)
    if (each.issued.load(std::memory_order_relaxed) != endless)
      throw std::logic_error("earth: actor '" + each.nodes.front()->name + "' was left waiting");
}

} // namespace earth::dataflow::detail
