#include "event_wait.h"

#include <new>

namespace earth::offload {
namespace {

struct poll {
  device &owner;
  event_handle event;
  status result = {};

  static bool has_ended(void *self) noexcept {
    auto &state = *static_cast<poll *>(self);
    try {
      state.result = state.owner.query(state.event);
    } catch (const std::bad_alloc &) {
      state.result.kind = outcome::failed; // Only the message of a failure is allocated.
    }
    return state.result.kind != outcome::pending;
  }
};

} // namespace

status await_event(device &owner, const services &host, event_handle event) {
  poll state{owner, event};
  if (!poll::has_ended(&state))
    host.await(poll::has_ended, &state);
  return std::move(state.result);
}

} // namespace earth::offload
