// Code that reads remote memory in order, one element at a time, would wait for each. So a miss
// near a recent one fetches a whole line. Other misses fetch only what they need. Any OS thread.
#pragma once

#include "segments.h"

namespace earth::nodes {

// Reads the stretch from the cache, or asks for its line, and returns true. Or does neither.
bool read_through_cache(const stretch &wanted, char *to, replies &awaited);

// After a write has been posted. With no `value`, the bytes are no longer known.
void write_through_cache(const stretch &written, const char *value);

// Acquires.
void forget_cached_reads();

} // namespace earth::nodes
