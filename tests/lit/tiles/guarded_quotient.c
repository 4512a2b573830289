// A bound may be a quotient that the program only works out if the divisor is not 0.
// RUN: %compare -fearth-tile-size=8 %s | FileCheck %s
#include "tiles.h"

static unsigned table[LARGEST][LARGEST];

NOINLINE void in_parts(long rows, unsigned long length, unsigned long parts, long first) {
  // CHECK: guarded_quotient.c:[[@LINE+1]]:{{.*}}tiled nest
  for (long i = 1; i < rows; ++i)
    if (i > first)
      for (unsigned long j = 1; j < length / parts; ++j)
        table[i][j] += table[i - 1][j] * 3 + table[i][j - 1];
}

int main(void) {
  fill_ints((int *)table, LARGEST * LARGEST, 0, 999);
  volatile unsigned long none = 0, two = 2;
  TILED(LARGEST, in_parts(LARGEST, 2 * LARGEST, two, 1));
  NOT_TILED(in_parts(LARGEST, 2 * LARGEST, none, LARGEST));
  print_hash(table, sizeof table);
}
