// Each node has the program and its libraries at addresses of its own. So a function or a variable
// is named by its file and its offset there.
#pragma once

#include <cstdint>
#include <optional>

namespace earth::nodes {

struct code_name {
  uint64_t file; // A hash of its name and its build.
  uint64_t offset;
};

// Nothing for what was loaded after the program started.
std::optional<code_name> name_of(const void *address);
void *address_of(code_name name);

} // namespace earth::nodes
