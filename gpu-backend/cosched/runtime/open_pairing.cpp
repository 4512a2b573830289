#include "cosched/runtime/open_pairing.h"

#include "cosched/runtime/pairing_device.h"

#include <algorithm>
#include <cstdio>
#include <dlfcn.h>
#include <filesystem>

namespace earth::cosched {
namespace {

void complain(const char *path, std::string cause, const char *consequence) {
  std::ranges::replace_if(cause, [](unsigned char letter) { return letter < ' '; }, '?');
  std::fprintf(stderr, "earth: EARTH_GPU_PROFILE=%s: %s; %s\n", path, cause.c_str(), consequence);
}

pairing policy_for(const offload::device &inner, const offload::services &host) {
  const char *path = host.gpu_profile, *device = inner.traits().is_host ? "host" : "cuda";
  const bool measures = std::string_view(host.cosched) == "measure";
  pairing policy{measures && !std::filesystem::exists(path) ? kernel_profile(device)
                                                            : kernel_profile::read(path)};
  if (policy.profile.device() != device)
    throw std::runtime_error(std::string("it was not measured on the device '") + device + "'");
  policy.count = host.count_pairing;
  if (measures) {
    policy.profile.write(path); // So that a path that will not do is known before the run.
    policy.keep = [path](const kernel_profile &profile) {
      try {
        profile.write(path);
      } catch (const std::runtime_error &error) {
        complain(path, error.what(), "these measurements are not kept");
      }
    };
    return policy;
  }
  void *planner = host.find_in_library(planner_library, "earth_plan_kernels");
  if (planner == nullptr)
    throw std::runtime_error(dlerror());
  policy.how = {reinterpret_cast<decltype(&earth_plan_kernels)>(planner), host.cosched};
  return policy;
}

} // namespace

offload::device &with_pairing(offload::device &inner, const offload::services &host) {
  if (host.gpu_profile == nullptr)
    return inner;
  try {
    return *make_pairing_device(inner, policy_for(inner, host)).release();
  } catch (const std::runtime_error &error) {
    complain(host.gpu_profile, error.what(), "kernels are not paired");
    return inner;
  }
}

} // namespace earth::cosched
