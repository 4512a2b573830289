// One EU runs the original nest unless tiles have more to offer than threads.
// RUN: %compare %s | FileCheck %s
#include "tiles.h"

enum { N = 2100, SMALL = 600 };

NOINLINE void along_rows(int n, unsigned *sums) {
  // CHECK-DAG: one_eu.c:[[@LINE+1]]:{{.*}}tiled nest
  for (int i = 1; i < n; ++i)
    for (int j = 1; j < n; ++j)
      sums[i * n + j] += sums[(i - 1) * n + j] + sums[i * n + j - 1];
}

NOINLINE void across_rows(int n, unsigned *sums) {
  // CHECK-DAG: one_eu.c:[[@LINE+1]]:{{.*}}tiled nest
  for (int j = 1; j < n; ++j)
    for (int i = 1; i < n; ++i)
      sums[i * n + j] += sums[(i - 1) * n + j] + sums[i * n + j - 1];
}

NOINLINE void over_time(int steps, int n, unsigned *sums) {
  // CHECK-DAG: one_eu.c:[[@LINE+1]]:{{.*}}tiled nest
  for (int step = 0; step < steps; ++step)
    for (int i = 1; i < n; ++i)
      for (int j = 1; j < n; ++j)
        sums[i * n + j] += sums[(i - 1) * n + j - 1];
}

int main(void) {
  static unsigned sums[N * N];
  fill_ints((int *)sums, 2 * N, 0, 99);
  NOT_TILED(along_rows(N, sums));
  CHECK_TILES(1, 1, across_rows(N, sums));
  NOT_TILED(over_time(40, SMALL, sums));
  CHECK_TILES(1, 1, over_time(2, N, sums));
  print_hash(sums, sizeof sums);
}
