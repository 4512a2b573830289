// EUs sleep on futexes, which the end of a read does not wake. So while reads are in flight, an OS
// thread of the runtime sees to it that the SU is served.
#pragma once

#include <cstdint>

namespace earth::runtime {

enum class ring_watch : uint8_t {
  none,    // No read is in flight.
  standby, // EUs poll the ring. In case all are busy or asleep, it serves the SU now and then.
  full,    // Nobody polls. It serves the SU as soon as a read ends.
};

// Whoever serves the SU. False if the watcher can have no OS thread.
[[nodiscard]] bool set_ring_watch(ring_watch wanted);

void forget_ring_watcher_after_fork();

} // namespace earth::runtime
