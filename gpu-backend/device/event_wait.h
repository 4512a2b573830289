#pragma once

#include "device.h"

#include <earth/offload.h>

namespace earth::offload {

// Returns once the event has ended or the device has failed. Other threads may run meanwhile.
status await_event(device &owner, const services &host, event_handle event);

} // namespace earth::offload
