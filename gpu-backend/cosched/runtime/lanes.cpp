#include "cosched/runtime/lanes.h"

#include <thread>

namespace earth::cosched {
namespace {

using namespace offload;

void check(status result) {
  if (!result.ok())
    throw lane_failure{std::move(result)};
}

uint64_t iteration_at(const ready_kernel &kernel, double share) {
  const auto offset = static_cast<uint64_t>(share * static_cast<double>(kernel.iterations()));
  return share >= 1 ? kernel.arguments.end
                    : kernel.arguments.begin + std::min(offset, kernel.iterations());
}

// A GPU starts no block of one kernel while another has blocks waiting. Threads stride over their
// iterations, so a grid that takes half the device does the same work and leaves the other half.
grid with_room_for_another(grid shape, uint64_t resident_threads) {
  while (shape.threads() > resident_threads / 2 && shape.blocks_x * shape.blocks_y > 1) {
    uint32_t &longer = shape.blocks_x > shape.blocks_y ? shape.blocks_x : shape.blocks_y;
    const uint64_t others = shape.threads() / longer;
    longer = static_cast<uint32_t>(std::max<uint64_t>(resident_threads / 2 / others, 1));
  }
  return shape;
}

} // namespace

lanes::lanes(device &inner) : device_(inner) {
  check(device_.create_event(operands_));
  for (lane_state &lane : lanes_) {
    check(device_.create_queue(lane.queue));
    check(device_.create_event(lane.before_latest));
    check(device_.create_event(lane.after_latest));
  }
}

void lanes::issue(const ready_kernel &kernel, const piece &part) {
  lane_state &lane = lanes_[part.lane];
  const lane_state &other = lanes_[1 - part.lane];
  if (!other.latest.empty())
    check(device_.wait(lane.queue, part.joins_other ? other.before_latest : other.after_latest));
  check(device_.record(lane.before_latest, lane.queue));
  check(device_.record(operands_, kernel.queue));
  check(device_.wait(lane.queue, operands_));

  earth_kernel_arguments arguments = kernel.arguments;
  grid shape = kernel.shape;
  if (kernel.can_be_sliced()) {
    arguments.begin = iteration_at(kernel, part.from);
    arguments.end = iteration_at(kernel, part.to);
    if (part.is_shared)
      shape = with_room_for_another(shape, resident_threads());
  }
  if (arguments.begin < arguments.end || !kernel.can_be_sliced()) {
    check(device_.launch(lane.queue, kernel.code, shape, arguments));
    ++launches;
  }
  check(device_.record(lane.after_latest, lane.queue));
  lane.latest = kernel.name;
}

void lanes::hand_back(const ready_kernel &kernel, unsigned lane) {
  check(device_.wait(kernel.queue, lanes_[lane].after_latest));
}

bool lanes::has_ended(event_handle event) {
  status result = device_.query(event);
  if (result.kind == outcome::pending)
    return false;
  check(std::move(result));
  return true;
}

bool lanes::is_idle(unsigned lane) {
  return lanes_[lane].latest.empty() || has_ended(lanes_[lane].after_latest);
}

unsigned lanes::await_idle_lane() {
  for (;; pause())
    for (const unsigned lane : {0, 1})
      if (is_idle(lane))
        return lane;
}

void lanes::drain() {
  for (const lane_state &lane : lanes_)
    while (device_.query(lane.after_latest).kind == outcome::pending)
      pause();
}

void lanes::await_queue_of(const ready_kernel &kernel) {
  check(device_.record(operands_, kernel.queue));
  while (!has_ended(operands_))
    pause();
}

// About 60 µs with Linux's slack, which is little beside a kernel that is worth holding.
void lanes::pause() const { std::this_thread::sleep_for(std::chrono::microseconds(5)); }

} // namespace earth::cosched
