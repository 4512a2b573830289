// A read is *held* until the SU submits it with others in one system call, and is then *in the
// kernel*. While reads keep starting or ending, the SU's alarm has the EUs poll the ring, which
// needs no system call. After a lull the alarm is dropped, so that they can sleep, and the watcher
// takes over. Waking the watcher for every result would cost two context switches a read.
#include "ring_reads.h"

#include "heartbeat.h"
#include "idle.h"
#include "ring_watcher.h"
#include "scheduler.h"
#include "synchronization_unit.h"

#include <algorithm>
#include <memory>

namespace earth::runtime {
namespace {

// On a virtio disk, single reads gave half the rate of this, and twice as many gave no more.
constexpr unsigned largest_batch = ring_depth / 4;
// Reads that start further apart than this gain little from sharing a system call.
constexpr uint64_t batch_gap = 20 * microsecond;
constexpr uint64_t lull = 100 * microsecond; // As long as an idle EU spins.
constexpr uint64_t period_without_watcher = 1000 * microsecond;

struct ring_read : request {
  read_arguments arguments{};
  int result = -ECANCELED;
  bool ends_batch = false; // Its EU has nothing else to run, so no more will follow.
  waiter caller;
};

class read_queue {
public:
  unsigned size() const { return size_; }

  void push(request &read) {
    read.next = nullptr;
    (size_++ == 0 ? first_ : last_->next) = &read;
    last_ = &read;
  }
  ring_read &pop() {
    --size_;
    return static_cast<ring_read &>(*std::exchange(first_, first_->next));
  }
  request *take_all() {
    size_ = 0;
    return std::exchange(first_, nullptr);
  }

private:
  request *first_ = nullptr;
  request *last_ = nullptr;
  unsigned size_ = 0;
};

// Only whoever serves the SU touches this.
struct source_state {
  read_queue held;
  read_queue ended;
  unsigned in_kernel = 0;
  uint64_t burst = 0;     // The reads since the ring was last idle for a lull.
  uint64_t batch_due = 0; // When the held reads go, unless another joins them first.
  uint64_t last_news = 0; // When a read last started or ended.

  bool is_idle() const { return in_kernel + held.size() == 0; }
};
constinit source_state reads;

// Relaxed: only a hint.
alignas(cache_line) constinit std::atomic<unsigned> in_flight{0};

void hold(request &operation);
request *poll();
constinit completion_source source{hold, poll};

// The first reads of a burst go at once, in case their EU then computes for long. Batches that grew
// with the reads in the kernel would stay at one whenever the device keeps up, which is just when
// the cost of submitting matters.
void hold(request &operation) {
  auto &read = static_cast<ring_read &>(operation);
  const uint64_t time = now();
  if (reads.is_idle() && time - reads.last_news > lull)
    reads.burst = 0;
  const bool is_overdue = reads.held.size() != 0 && time >= reads.batch_due;
  reads.held.push(read);
  const bool is_full = reads.held.size() >= std::min<uint64_t>(largest_batch, ++reads.burst / 4);
  reads.batch_due = is_overdue || is_full || read.ends_batch ? time : time + batch_gap;
  reads.last_news = time;
  wake(*read.requester); // It may have gone to sleep with no alarm.
}

void collect_results() {
  for (int result = 0; reads.in_kernel != 0; --reads.in_kernel) {
    auto *read = static_cast<ring_read *>(take_from_ring(result));
    if (read == nullptr)
      return;
    read->result = result;
    reads.ended.push(*read);
  }
}

void submit_held() {
  if (is_ring_refused() || (reads.in_kernel == 0 && !open_ring())) {
    while (reads.held.size() != 0)
      reads.ended.push(reads.held.pop());
    return;
  }
  read_queue batch;
  while (reads.held.size() != 0 && reads.in_kernel + batch.size() < ring_depth) {
    ring_read &read = reads.held.pop();
    add_to_ring(read.arguments, &read);
    batch.push(read);
  }
  for (const unsigned withdrawn = submit_ring(); batch.size() > withdrawn; batch.pop())
    ++reads.in_kernel;
  while (batch.size() != 0)
    reads.ended.push(batch.pop());
}

// The more reads the device has, the less it matters when one is noticed. Idle EUs yield their
// cores only between polls that are far apart.
uint64_t polling_period() { return microsecond + reads.in_kernel * microsecond / 3; }

uint64_t next_poll_by_eus(uint64_t time) {
  const bool can_submit = reads.held.size() != 0 && reads.in_kernel < ring_depth;
  return std::min({time < source.alarm ? source.alarm : forever, time + polling_period(),
                   can_submit ? reads.batch_due : forever});
}

// Returns the next alarm.
uint64_t plan_next_poll(uint64_t time) {
  const ring_watch wanted = reads.is_idle()                 ? ring_watch::none
                            : time - reads.last_news < lull ? ring_watch::standby
                                                            : ring_watch::full;
  const bool is_watched = set_ring_watch(wanted);
  if (wanted == ring_watch::standby)
    return next_poll_by_eus(time);
  return wanted == ring_watch::none || is_watched ? forever : time + period_without_watcher;
}

request *poll() {
  if (reads.is_idle())
    return nullptr;
  uint64_t time = now();
  collect_results();
  if (reads.held.size() != 0 && reads.in_kernel < ring_depth && time >= reads.batch_due) {
    set_alarm(source, forever); // Submitting takes long, and no other EU could serve meanwhile.
    submit_held();
    collect_results();
    reads.last_news = time = now();
  }
  if (reads.ended.size() != 0)
    reads.last_news = time;
  set_alarm(source, plan_next_poll(time));
  if (reads.ended.size() != 0)
    in_flight.fetch_sub(reads.ended.size(), std::memory_order_relaxed);
  return reads.ended.take_all();
}

} // namespace

ssize_t read_on_ring(execution_unit &eu, const read_arguments &read) {
  if (!settings.uses_io_uring || is_ring_refused())
    return -1;
  ring_read operation;
  operation.source = &source;
  operation.complete = [](request &self) { resume(static_cast<ring_read &>(self).caller); };
  operation.requester = &eu;
  operation.arguments = read;
  operation.caller = {&eu, eu.running};
  in_flight.fetch_add(1, std::memory_order_relaxed);
  operation.ends_batch = !eu.has_resumable() && (eu.ready.size() <= 0 || is_ring_full());
  dispatch(operation);
  suspend(eu, operation.caller, awaited::operation);
  force_heartbeat(); // Much time has passed without a poll.
  return operation.result;
}

bool is_ring_full() { return in_flight.load(std::memory_order_relaxed) >= ring_depth; }

void forget_ring_reads_after_fork() {
  std::construct_at(&reads);
  in_flight.store(0, std::memory_order_relaxed);
  source.alarm = forever;
  forget_ring_watcher_after_fork();
  forget_ring_after_fork();
}

} // namespace earth::runtime
