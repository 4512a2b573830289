// A nest that has tiles keeps its kernels, and its data stays on the device between them.
// RUN: %compare --expect kernels --kernels 20 --most-bytes 300000 -fearth-tile-size=8 %s \
// RUN:   | FileCheck %s
#include "tiles.h"

static double one[LARGEST][LARGEST], other[LARGEST][LARGEST];

NOINLINE void diffuse(int steps, int n) {
  // CHECK: gives_way_to_kernels.c:[[@LINE+1]]:{{.*}}tiled nest
  for (int step = 0; step < steps; ++step) {
    for (int i = 1; i < n - 1; ++i)
      for (int j = 1; j < n - 1; ++j)
        other[i][j] = 0.5 * (one[i - 1][j] + one[i + 1][j]);
    for (int i = 1; i < n - 1; ++i)
      for (int j = 1; j < n - 1; ++j)
        one[i][j] = 0.5 * (other[i][j - 1] + other[i][j + 1]);
  }
}

int main(void) {
  fill_doubles(*one, LARGEST * LARGEST);
  TILED(LARGEST, diffuse((int)opaque(10), (int)opaque(LARGEST)));
  print_hash(one, sizeof one);
}
