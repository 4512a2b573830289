#pragma once

namespace earth::runtime {

// Loads a library from the runtime's own directory. Null if that fails, and dlerror() says why.
void *find_in_sibling_library(const char *library, const char *symbol);

} // namespace earth::runtime
