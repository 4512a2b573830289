// earth_global_alloc and earth_global_free.
#pragma once

#include "node.h"

namespace earth::nodes {

uint64_t allocate(uint64_t count, uint64_t size, placement where);
void free_allocation(uint64_t address);

} // namespace earth::nodes
