#include "sibling_library.h"

#include <climits>
#include <cstdio>
#include <cstring>
#include <dlfcn.h>

namespace earth::runtime {
namespace {

// The directory is the loader's own record, which holds even if the program has left the one that
// it started in. "$ORIGIN" would not do: under a sanitizer it is that of the executable.
void *load_sibling(const char *library) {
  static constinit char landmark = 0;
  Dl_info symbol;
  void *own_handle = nullptr;
  char path[PATH_MAX + NAME_MAX];
  if (dladdr1(&landmark, &symbol, &own_handle, RTLD_DL_LINKMAP) == 0 ||
      dlinfo(own_handle, RTLD_DI_ORIGIN, path) != 0)
    return dlopen(library, RTLD_NOW | RTLD_LOCAL);
  const size_t length = std::strlen(path);
  std::snprintf(path + length, sizeof path - length, "/%s", library);
  return dlopen(path, RTLD_NOW | RTLD_LOCAL);
}

} // namespace

void *find_in_sibling_library(const char *library, const char *symbol) {
  void *handle = load_sibling(library);
  return handle != nullptr ? dlsym(handle, symbol) : nullptr;
}

} // namespace earth::runtime
