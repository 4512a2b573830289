#include "device_backend.h"

namespace earth::offload {

// As the first, further devices are never destroyed.
gpu *device_backend::open_gpu(unsigned number) noexcept {
  if (number == 0)
    return &by_hand_;
  try {
    const std::lock_guard lock(others_mutex_);
    const auto [place, is_new] = others_.try_emplace(number);
    if (is_new)
      if (device *other = owner.open_another(number).release())
        place->second = new device_backend(*other, host);
    return place->second != nullptr ? &place->second->by_hand_ : nullptr;
  } catch (const std::bad_alloc &) {
    return nullptr;
  }
}

} // namespace earth::offload
