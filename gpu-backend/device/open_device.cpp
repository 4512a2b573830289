#include "cosched/runtime/open_pairing.h"
#include "cuda_device.h"
#include "device_backend.h"
#include "host_device.h"

#include <cstdio>
#include <exception>

namespace earth::offload {
namespace {

std::unique_ptr<device> open(device_kind kind, const services &host, std::string &why) {
  if (kind == device_kind::cuda)
    return open_cuda_device(cuda_driver_name, why);
  return make_host_device(host.stress ? std::optional(host.stress_seed) : std::nullopt);
}

} // namespace
} // namespace earth::offload

using namespace earth::offload;

extern "C" [[gnu::visibility("default")]] backend *
earth_open_device(device_kind kind, const services *host, char *why, size_t why_size) {
  try {
    std::string cause;
    // Neither is ever destroyed: exit handlers and other OS threads may go on using them.
    if (device *opened = open(kind, *host, cause).release())
      return new device_backend(earth::cosched::with_pairing(*opened, *host), *host);
    std::snprintf(why, why_size, "%s", cause.c_str());
  } catch (const std::exception &error) {
    std::snprintf(why, why_size, "%s", error.what());
  }
  return nullptr;
}
