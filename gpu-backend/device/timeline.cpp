#include "timeline.h"

#include "event_wait.h"

#include <boost/container/static_vector.hpp>

#include <chrono>
#include <cstdlib>
#include <thread>

namespace earth::offload {
namespace {

// With 16 events, this keeps a queue within about 512 operations. The CUDA driver blocks its caller
// once a stream is far enough behind, which would hold an EU.
constexpr uint64_t operations_per_mark = 32;

constexpr size_t most_suspects = 64;

} // namespace

timeline::timeline(device &owner, const services &host, const queue_set &set)
    : device_(owner), host_(host), set_(set) {}

timeline::clock timeline::conflicts_of(std::span<const access> accesses) const {
  clock conflicts;
  for (unsigned queue = 0; queue < queue_count; ++queue)
    conflicts[queue] = queues_[queue].log.last_conflict(accesses);
  return conflicts;
}

void timeline::follow(unsigned queue, const clock &conflicts) {
  clock &follows = queues_[queue].follows;
  for (unsigned other = 0; other < queue_count; ++other) {
    if (conflicts[other] <= std::max(follows[other], ended_[other]))
      continue;
    const mark_state &mark = mark_after({other, conflicts[other]});
    check(device_.wait(handle(queue), mark.event));
    for (unsigned each = 0; each < queue_count; ++each)
      follows[each] = std::max(follows[each], mark.implies[each]);
  }
}

void timeline::order(unsigned queue, std::span<const access> accesses) {
  follow(queue, conflicts_of(accesses));
}

unsigned timeline::order_on_compute_queue(std::span<const access> accesses) {
  const clock conflicts = conflicts_of(accesses);
  // Best is a producer that is last in its queue, and the latest such; then any producer's queue.
  const auto merit = [&](unsigned queue) {
    const queue_state &state = queues_[queue];
    if (conflicts[queue] == 0)
      return std::pair(0, UINT64_MAX - state.last_used);
    return std::pair(conflicts[queue] == state.follows[queue] ? 2 : 1, state.last_used);
  };
  unsigned best = 0;
  for (unsigned queue = 1; queue < compute_queues; ++queue)
    if (merit(queue) > merit(best))
      best = queue;
  follow(best, conflicts);
  return best;
}

ticket timeline::issued(unsigned queue, std::span<const access> accesses,
                        const earth_kernel *kernel) {
  queue_state &state = queues_[queue];
  const ticket operation{queue, ++state.follows[queue]};
  state.last_used = ++operations_;
  for (const access &made : accesses)
    state.log.add(made, operation.number);
  if (kernel) {
    latest_ = kernel;
    const auto known = std::ranges::find(state.kernels, kernel, &running_kernel::kernel);
    if (known == state.kernels.end())
      state.kernels.push_back({kernel, operation.number});
    else
      known->number = operation.number;
  }
  if (operation.number - state.last_marked >= operations_per_mark)
    mark(operation);
  return operation;
}

const timeline::mark_state &timeline::mark_after(ticket operation) {
  const unsigned queue = operation.queue;
  queue_state &state = queues_[queue];
  if (operation.number <= state.last_marked)
    for (uint64_t index = state.oldest_mark; index < state.next_mark; ++index)
      if (const mark_state &mark = state.marks[index % events_per_queue];
          mark.implies[queue] >= operation.number)
        return mark;

  const uint64_t slot = state.next_mark % events_per_queue;
  if (state.next_mark - state.oldest_mark == events_per_queue)
    await_mark(state.marks[slot]);
  mark_state &mark = state.marks[slot];
  mark = {set_.events[queue][slot], state.follows};
  check(device_.record(mark.event, handle(queue)));
  state.last_marked = state.follows[queue];
  ++state.next_mark;
  return mark;
}

void timeline::await_mark(const mark_state &mark) {
  check(await_event(device_, host_, mark.event));
  note_ended(mark.implies);
}

void timeline::note_ended(const clock &ended) {
  for (unsigned queue = 0; queue < queue_count; ++queue) {
    if (ended[queue] <= ended_[queue])
      continue;
    const uint64_t last = ended_[queue] = ended[queue];
    queue_state &state = queues_[queue];
    state.log.forget_through(last);
    std::erase_if(state.kernels, [&](running_kernel each) { return each.number <= last; });
    while (state.oldest_mark < state.next_mark &&
           state.marks[state.oldest_mark % events_per_queue].implies[queue] <= last)
      ++state.oldest_mark;
  }
}

void timeline::await(ticket operation) {
  if (operation.number > ended_[operation.queue])
    await_mark(mark_after(operation));
}

void timeline::drain() {
  // Downwards, since a download's mark tends to imply all the others.
  for (unsigned queue = queue_count; queue-- > 0;)
    await({queue, queues_[queue].follows[queue]});
}

void timeline::fail(const char *cause) {
  // Another OS thread is in exit, and has taken the driver down. Its exit status should stand,
  // unless it turns out to be waiting for this one.
  if (device_.is_closing())
    std::this_thread::sleep_for(std::chrono::seconds(5));

  boost::container::static_vector<const earth_kernel *, most_suspects> suspects;
  const auto suspect = [&](const earth_kernel *kernel) {
    if (kernel && suspects.size() < most_suspects &&
        std::ranges::find(suspects, kernel) == suspects.end())
      suspects.push_back(kernel);
  };
  for (const queue_state &state : queues_)
    for (const running_kernel running : state.kernels)
      suspect(running.kernel);
  suspect(starting_);
  if (suspects.empty())
    suspect(latest_);
  host_.fail(suspects.data(), suspects.size(), cause);
  std::abort();
}

} // namespace earth::offload
