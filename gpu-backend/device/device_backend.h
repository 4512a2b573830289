#pragma once

#include "device.h"
#include "hand_gpu.h"
#include "memory_pool.h"
#include "queue_set.h"

#include <earth/offload.h>

namespace earth::offload {

// What the residences on one device share.
class device_backend final : public backend {
public:
  device_backend(device &target, const services &runtime)
      : owner(target), host(runtime), memory(target), queue_sets(target),
        by_hand_(target, memory, runtime) {}

  residence *begin_residence() noexcept override;
  gpu *open_gpu(unsigned number) noexcept override;

  device &owner;
  const services &host;
  memory_pool memory;
  queue_set_pool queue_sets;

private:
  hand_gpu by_hand_;
  std::mutex others_mutex_;
  std::map<unsigned, device_backend *> others_; // Null where there is no such device.
};

} // namespace earth::offload
