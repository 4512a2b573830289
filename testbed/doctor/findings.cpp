#include "testbed/doctor/findings.h"

#include "cuda_device.h"
#include "driver/toolchain.h"
#include "testbed/commands/back_end.h"
#include "testbed/commands/subprocess.h"

#include <earth/offload.h>
#include <earth/runtime.h>

#include <fmt/format.h>

namespace earth {
namespace {

// The driver's errors have the form "problem; advice".
finding from_driver_error(const std::runtime_error &error) {
  const std::string message = error.what();
  const std::size_t split = message.rfind("; ");
  if (split == std::string::npos)
    return {.detail = message};
  return {.detail = message.substr(0, split), .advice = message.substr(split + 2)};
}

} // namespace

finding find_llvm() {
  finding result;
  try {
    const std::string clang = driver::find_clang();
    const std::string plugin = driver::installation::of_this_program().plugin();
    result = {.is_found = true,
              .detail = fmt::format("clang {} at {}", driver::llvm_version(), clang),
              .facts = {{"clang", clang}, {"plugin", plugin}}};
  } catch (const std::runtime_error &error) {
    result = from_driver_error(error);
  }
  result.facts["version"] = std::stoi(driver::llvm_version());
  return result;
}

finding find_linker() {
  const std::string advice =
      fmt::format("for threads across files under -flto, install lld-{}", driver::llvm_version());
  try {
    if (const auto lld = driver::find_lld(driver::find_clang()))
      return {.is_found = true, .detail = *lld};
    return {.detail = "there is no ld.lld beside clang", .advice = advice};
  } catch (const std::runtime_error &) {
    return {.detail = "it must be beside clang, which is missing", .advice = advice};
  }
}

finding find_eus() {
  const unsigned eus = earth_eu_count();
  const unsigned cores = earth_core_count();
  finding result{.is_found = true,
                 .detail = fmt::format("{}, on {} usable core{}", eus, cores, cores > 1 ? "s" : ""),
                 .facts = {{"count", eus}, {"cores", cores}}};
  if (eus != cores)
    result.advice = "unset EARTH_EUS to have one EU for each core";
  else if (cores == 1)
    result.advice = "only waiting can overlap on one core; see the affinity mask and cgroup quota";
  return result;
}

finding find_gpu() {
  std::string why;
  const auto gpu = offload::open_cuda_device(offload::cuda_driver_name, why);
  if (!gpu)
    return {.detail = why,
            .advice = "loops run on the CPU; kernels need an NVIDIA GPU of sm_75 or later, and its "
                      "driver"};
  const uint64_t memory = gpu->traits().memory_bytes;
  return {.is_found = true,
          .detail = fmt::format("CUDA's first GPU, with {} MiB", memory >> 20),
          .facts = {{"memory_bytes", memory}}};
}

finding find_mpi() {
  const back_end_state back_end = examine_back_end();
  const std::string launcher = find_on_path("mpirun");
  finding result{.is_found = back_end.loads && !launcher.empty(),
                 .detail = back_end.detail,
                 .advice = back_end.advice,
                 .facts = {{"back_end", back_end.loads}, {"mpirun", nullptr}}};
  if (launcher.empty()) {
    result.detail += "; no mpirun on the PATH";
    result.advice += fmt::format("{}for mpirun, install openmpi-bin", back_end.loads ? "" : "; ");
  } else {
    result.detail += "; mpirun is " + launcher;
    result.facts["mpirun"] = launcher;
  }
  return result;
}

} // namespace earth
