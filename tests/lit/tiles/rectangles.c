// Where a stencil's sides differ, LLVM works `i + 1` out twice, once for when the rows are empty.
// RUN: %compare -fearth-tile-size=8 %s | FileCheck %s
#include "tiles.h"

static double one[LARGEST * LARGEST], other[LARGEST * LARGEST];

NOINLINE void in_place(int steps, int n, int m, double grid[n][m]) {
  // CHECK-DAG: rectangles.c:[[@LINE+1]]:{{.*}}tiled nest, 8 x 8 x 8 along (L1, L1 + L2, L1 + L3)
  for (int step = 0; step < steps; ++step)
    for (int i = 1; i < n - 1; ++i)
      for (int j = 1; j < m - 1; ++j)
        grid[i][j] = (grid[i - 1][j] + grid[i][j - 1] + grid[i][j + 1] + grid[i + 1][j]) / 4;
}

NOINLINE void swapping(int steps, int n, int m, double *now, double *next) {
  // CHECK-DAG: rectangles.c:[[@LINE+1]]:{{.*}}tiled nest, 8 x 8 x 8 along (L1, L1 + L2, L1 + L3)
  for (int step = 0; step < steps; ++step) {
    for (int i = 1; i < n - 1; ++i)
      for (int j = 1; j < m - 1; ++j)
        next[i * m + j] =
            now[(i - 1) * m + j] - now[(i + 1) * m + j] + now[i * m + j - 1] - now[i * m + j + 1];
    double *old = now;
    now = next;
    next = old;
  }
}

int main(void) {
  for (int index = 0; index < SIZE_COUNT * 3; ++index) {
    const int n = sizes[index / 3], m = (const int[]){2, 9, 43}[index % 3];
    fill_doubles(one, LARGEST * LARGEST);
    TILED(m == 43 ? n : 0, in_place(17, n, m, (void *)one));
    TILED(m == 43 ? n : 0, swapping(17, n, m, one, other));
    print_hash(one, sizeof one);
    print_hash(other, sizeof other);
  }
}
