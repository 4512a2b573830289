#pragma once

#include "device/device.h"

#include <earth/offload.h>

namespace earth::cosched {

// The device as EARTH_GPU_PROFILE and EARTH_COSCHED ask for it; it is never destroyed. With no
// profile it is `inner`. So it is with one that cannot be used, which gets a line on stderr.
offload::device &with_pairing(offload::device &inner, const offload::services &host);

} // namespace earth::cosched
