// What the loop nests share. None has an annotation.
#pragma once
#include "../bench.h"

#include <string.h>

static inline int min(int a, int b) { return a < b ? a : b; }
static inline int max(int a, int b) { return a > b ? a : b; }

// In [0, 1).
static inline double fraction(uint64_t seed) { return (double)(mix(seed) % 4096) / 4096; }

// The clock stops first, since hashing a table can take as long as filling it.
static inline void bench_stop_with(const void *table, size_t size) {
  opaque(*(const unsigned char *)table);
  fprintf(stderr, "kernel %.6f\n", bench_now() - bench_started);
  uint64_t hash = 0;
  for (size_t offset = 0; offset + sizeof hash <= size; offset += sizeof hash) {
    uint64_t word;
    memcpy(&word, (const char *)table + offset, sizeof word);
    hash = mix(hash + word);
  }
  printf("%llu\n", (unsigned long long)hash);
}
