#pragma once

#include <earth/node_backend.h>

#include <cstdint>
#include <cstdio>

namespace earth::runtime {

nodes::statistics read_statistics(); // Of this process.
// While the job ends: what another node has counted, or this one's messages.
void add_statistics(const nodes::statistics &more);

// The counters of EARTH_STATS, as JSON.
void print_stats(FILE *file);

// Any OS thread.
void count_device_work(uint64_t launches, uint64_t sent, uint64_t fetched);
void count_pairing(uint64_t held, uint64_t launches);

} // namespace earth::runtime
