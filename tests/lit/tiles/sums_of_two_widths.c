// A sum in one byte loses its carry, so it cannot change places with one in the whole element.
// RUN: %compare -fearth-tile-size=8 %s | FileCheck %s
#include "tiles.h"

static unsigned table[LARGEST][LARGEST];

NOINLINE void with_a_byte(int n) {
  // CHECK: sums_of_two_widths.c:[[@LINE+1]]:{{.*}}tiled nest
  for (int i = n - 1; i >= 0; --i)
    for (int j = i + 1; j < n; ++j) {
      for (int k = i; k < j; ++k)
        table[i][j] += table[i][k] ^ table[k + 1][j];
      if (j > i + 2)
        *(unsigned char *)&table[i][j] += 200;
    }
}

int main(void) {
  fill_ints((int *)table, LARGEST * LARGEST, 0, 999);
  TILED(LARGEST, with_a_byte(LARGEST));
  print_hash(table, sizeof table);
}
