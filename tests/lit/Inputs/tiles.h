// For tests of tiling, which are built with -fearth-tile-size=8 unless they say otherwise.
#pragma once
#include "work.h"

#include <earth/runtime.h>
#pragma weak earth_read_counters

static inline int min(int a, int b) { return a < b ? a : b; }
static inline int max(int a, int b) { return a > b ? a : b; }

// None, one, primes, and those around one tile and two. The last has many tiles.
enum { SIZE_COUNT = 13, LARGEST = 67 };
static const int sizes[SIZE_COUNT] = {0, 1, 2, 5, 7, 8, 9, 15, 16, 17, 23, 41, LARGEST};

// These keep the set-up out of the remarks.
__attribute__((optnone, noinline, unused)) static void fill_ints(int *values, size_t count,
                                                                 int least, int most) {
  for (size_t i = 0; i < count; ++i)
    values[i] = least + (int)(churn(i, 2) >> 8 & 0xffffff) % (most - least + 1);
}
__attribute__((optnone, noinline, unused)) static void fill_doubles(double *values, size_t count) {
  for (size_t i = 0; i < count; ++i)
    values[i] = (double)(churn(i, 2) >> 8 & 0xfff) / 4093;
}

// On one EU and with no stress, nothing but tiles makes threads.
static inline long tiles_so_far(void) {
  const char *eus = getenv("EARTH_EUS");
  if (!earth_read_counters || !eus || atoi(eus) != 1 || getenv("EARTH_STRESS") ||
      getenv("EARTH_DEVICE"))
    return -1;
  return (long)earth_read_counters().threads;
}

#define CHECK_TILES(is_checked, are_expected, call)                                                \
  do {                                                                                             \
    const long before = tiles_so_far();                                                            \
    call;                                                                                          \
    if ((is_checked) && before >= 0 && (tiles_so_far() > before) != (are_expected))                \
      printf("line %d: tiles were%s expected\n", __LINE__, (are_expected) ? "" : " not");          \
  } while (0)

// The output differs from clang's unless the call runs tiles at the largest size, or never does.
#define TILED(size, call) CHECK_TILES((size) == LARGEST, 1, call)
#define NOT_TILED(call) CHECK_TILES(1, 0, call)
