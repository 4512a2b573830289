// Stencils over time are skewed.
// RUN: %compare -fearth-tile-size=8 %s | FileCheck %s
#include "tiles.h"

static double one[LARGEST * LARGEST], other[LARGEST * LARGEST];

NOINLINE void in_place(int steps, int n, double *restrict grid) {
  // CHECK-DAG: stencils.c:[[@LINE+1]]:{{.*}}tiled nest, 8 x 8 x 8 along (L1, L1 + L2, L1 + L3)
  for (int step = 0; step < steps; ++step)
    for (int i = 1; i < n - 1; ++i)
      for (int j = 1; j < n - 1; ++j)
        grid[i * n + j] = (grid[(i - 1) * n + j] + grid[i * n + j - 1] + grid[i * n + j] +
                           grid[i * n + j + 1] + grid[(i + 1) * n + j]) /
                          5;
}

// LLVM makes a memcpy of the second loop.
NOINLINE void copying_back(int steps, int n) {
  // CHECK-DAG: stencils.c:[[@LINE+1]]:{{.*}}tiled nest, 8 x 8 along (L1, 2*L1 + L2)
  for (int step = 0; step < steps; ++step) {
    for (int i = 1; i < n - 1; ++i)
      other[i] = 0.3 * (one[i - 1] + one[i] + one[i + 1]);
    for (int i = 1; i < n - 1; ++i)
      one[i] = other[i];
  }
}

NOINLINE double *swapping(int steps, int n, double *now, double *next) {
  // CHECK-DAG: stencils.c:[[@LINE+1]]:{{.*}}tiled nest, 8 x 8 along (L1, L1 + L2)
  for (int step = 0; step < steps; ++step) {
    for (int i = 1; i < n - 1; ++i)
      next[i] = 0.3 * (now[i - 1] + now[i] + now[i + 1]) + step;
    double *old = now;
    now = next;
    next = old;
  }
  return now;
}

int main(void) {
  for (int index = 0; index < SIZE_COUNT * 4; ++index) {
    const int n = sizes[index / 4], steps = (const int[]){0, 1, 9, 18}[index % 4];
    const int size = steps == 18 ? n : 0;
    fill_doubles(one, LARGEST * LARGEST);
    TILED(size, in_place(steps, n, one));
    TILED(size, copying_back(steps, n));
    TILED(size, print_hash(swapping(steps, n, one, other), sizeof one));
  }
}
