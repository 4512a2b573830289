// MPI tells nobody when a message has come, so the SU's alarm has it asked: between threads while
// EUs are busy, all the time when one has run dry, and less and less often if nothing moves.
#include "network_wait.h"

#include "ambient_state.h"
#include "idle.h"
#include "synchronization_unit.h"
#include "visit.h"

#include <algorithm>

namespace earth::runtime {
namespace {

// Asking over TCP takes about a microsecond.
constexpr uint64_t pause_while_busy = 20 * microsecond;
constexpr uint64_t longest_pause = 10'000 * microsecond;
// One batch travels while the next is made. A third made random walks 5% slower.
constexpr unsigned gathers_for_each_eu = 2;

struct network_wait : request {
  bool (*has_ended)(void *) = nullptr;
  void *operation = nullptr;
  waiter caller;
};

void add(request &operation);
request *take_ended();
constinit completion_source source{add, take_ended};

// Only whoever serves the SU touches this.
constinit request *in_flight = nullptr;

// Relaxed: they affect only when messages go, and an alarm is set in any case.
constinit std::atomic<uint64_t> last_poll{0};
constinit std::atomic<uint64_t> last_movement{0};
constinit std::atomic<unsigned> dry_eus{0};
constinit std::atomic<unsigned> gathers{0};
constinit std::atomic<bool> is_poll_urgent{false};

constinit bool is_forked = false;

uint64_t next_busy_poll() { return last_poll.load(std::memory_order_relaxed) + pause_while_busy; }

void add(request &operation) {
  operation.next = std::exchange(in_flight, &operation);
  last_movement.store(now(), std::memory_order_relaxed);
  set_alarm(source, std::min(source.alarm, next_busy_poll()));
  wake(*operation.requester);
}

request *take_ended() {
  const bool is_urgent = is_poll_urgent.exchange(false, std::memory_order_relaxed);
  if (is_forked || (!is_urgent && now() < std::min(source.alarm, next_busy_poll())))
    return nullptr;
  const ambient_guard guard; // The server may be between two threads of a join.
  const bool is_dry = dry_eus.load(std::memory_order_relaxed) > 0;
  if (job->progress(is_dry || is_urgent))
    last_movement.store(now(), std::memory_order_relaxed);
  request *ended = nullptr;
  for (request **link = &in_flight; *link != nullptr;) {
    auto &wait = static_cast<network_wait &>(**link);
    if (wait.has_ended(wait.operation)) {
      *link = wait.next;
      wait.next = std::exchange(ended, &wait);
    } else {
      link = &wait.next;
    }
  }
  const uint64_t time = now();
  last_poll.store(time, std::memory_order_relaxed);
  const uint64_t quiet = time - last_movement.load(std::memory_order_relaxed);
  const uint64_t pause =
      std::clamp(quiet / 32, is_dry && ended == nullptr ? 0 : pause_while_busy, longest_pause);
  set_alarm(source, in_flight != nullptr || ended != nullptr ? time + pause : forever);
  return ended;
}

void suspend_until_ended(execution_unit &eu, network_wait &wait, nodes::wait kind) {
  wait.source = &source;
  wait.complete = [](request &self) { resume(static_cast<network_wait &>(self).caller); };
  wait.requester = &eu;
  wait.caller = {&eu, eu.running};
  const unsigned weight = kind == nodes::wait::gather ? 1 : 0;
  gathers.fetch_add(weight, std::memory_order_relaxed);
  dispatch(wait);
  suspend(eu, wait.caller, kind == nodes::wait::threads ? awaited::threads : awaited::operation);
  gathers.fetch_sub(weight, std::memory_order_relaxed);
  force_heartbeat(); // Much time has passed without a poll.
}

} // namespace

void await_network(bool (*has_ended)(void *operation), void *operation, nodes::wait kind) {
  if (is_forked)
    stop("global memory", "a forked child cannot reach other nodes");
  network_wait wait;
  wait.has_ended = has_ended;
  wait.operation = operation;
  visit current{.started = now()};
  if (!make_visit(current, [&](execution_unit &eu) { suspend_until_ended(eu, wait, kind); }))
    stop_for_lack_of_memory("a wait for another node");
}

void poll_network(bool is_urgent) {
  const outside_shelter outside;
  if (is_urgent)
    is_poll_urgent.store(true, std::memory_order_relaxed);
  if (is_urgent || now() >= next_busy_poll())
    serve_su();
}

bool is_network_full() {
  return gathers.load(std::memory_order_relaxed) >= gathers_for_each_eu * eu_count();
}

// Yielding would not do: beside a busy process it costs a whole time slice for each message.
void rest_while_network_is_quiet() {
  if (job == nullptr)
    return;
  const uint64_t spin_time = (is_host_crowded ? 20 : 150) * microsecond;
  if (std::atomic<uint32_t> never_changed{0};
      now() > last_movement.load(std::memory_order_relaxed) + spin_time)
    sleep_while(never_changed, 0, microsecond);
}

void dry_spell::begin() {
  dry_eus.fetch_add(1, std::memory_order_relaxed);
  poll_network(/*is_urgent=*/true);
}

void dry_spell::end() { dry_eus.fetch_sub(1, std::memory_order_relaxed); }

void forget_network_waits_after_fork() {
  is_forked = true;
  source.alarm = forever;
}

} // namespace earth::runtime
