// The two queues on which held kernels run. One OS thread uses it at a time. Failures of the device
// throw lane_failure.
#pragma once

#include "cosched/runtime/pieces.h"
#include "cosched/runtime/ready_kernel.h"

#include <array>

namespace earth::cosched {

struct lane_failure {
  offload::status cause;
};

class lanes {
public:
  explicit lanes(offload::device &inner);

  // The piece follows what the kernel's own queue has been given.
  void issue(const ready_kernel &kernel, const piece &part);
  // After its last piece: the kernel's own queue goes on once that lane has got this far.
  void hand_back(const ready_kernel &kernel, unsigned lane);

  // The name of the kernel that was last given to it; empty if none.
  [[nodiscard]] const std::string &latest_on(unsigned lane) const { return lanes_[lane].latest; }
  [[nodiscard]] uint64_t resident_threads() const { return device_.traits().resident_threads; }
  [[nodiscard]] bool is_idle(unsigned lane);
  // These block.
  unsigned await_idle_lane();
  void await_queue_of(const ready_kernel &kernel);
  // After a failure, so it reports none.
  void drain();
  void pause() const;

  // Launches so far.
  uint64_t launches = 0;

private:
  struct lane_state {
    offload::queue_handle queue = nullptr;
    offload::event_handle before_latest = nullptr, after_latest = nullptr;
    std::string latest;
  };

  [[nodiscard]] bool has_ended(offload::event_handle event);

  offload::device &device_;
  std::array<lane_state, 2> lanes_;
  offload::event_handle operands_ = nullptr;
};

} // namespace earth::cosched
