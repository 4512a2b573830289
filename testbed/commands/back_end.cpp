#include "testbed/commands/back_end.h"

#include "driver/toolchain.h"

#include <dlfcn.h>

namespace earth {

back_end_state examine_back_end() {
  const std::string name = "libearth-mpi.so";
  std::filesystem::path library;
  try {
    library = driver::installation::of_this_program().runtime().replace_filename(name);
  } catch (const std::runtime_error &) {
    return {.detail = "the runtime is missing", .advice = "install earth again"};
  }
  if (std::error_code ignored; !std::filesystem::exists(library, ignored))
    return {.detail = "no " + name + " beside the runtime",
            .advice = "to run across nodes, install libopenmpi-dev and build earth again"};
  if (dlopen(library.c_str(), RTLD_NOW | RTLD_LOCAL) == nullptr)
    return {
        .detail = name + " does not load: " + dlerror(),
        .advice =
            "to run across nodes, install the MPI that earth was built with, or build it again"};
  return {.loads = true, .detail = name + " loads"};
}

} // namespace earth
