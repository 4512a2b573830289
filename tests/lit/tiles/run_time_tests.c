// Where what the model assumes is false, the original loops run.
// RUN: %compare -fearth-tile-size=8 %s | FileCheck %s
#include "tiles.h"

enum { N = LARGEST };
static unsigned cells[4 * N * N];

NOINLINE void with_stride(int n, int stride, unsigned *table, const unsigned *top) {
  // CHECK-DAG: run_time_tests.c:[[@LINE+1]]:{{.*}}tiled nest
  for (int i = 1; i < n; ++i)
    for (int j = 1; j < n; ++j)
      table[i * stride + j] += table[(i - 1) * stride + j] * 3 + table[i * stride + j - 1] + top[j];
}

NOINLINE void with_rows(int n, unsigned **rows) {
  // CHECK-DAG: run_time_tests.c:[[@LINE+1]]:{{.*}}tiled nest
  for (int i = 1; i < n; ++i)
    for (int j = 1; j < n; ++j)
      rows[i][j] += rows[i - 1][j] * 3 + rows[i][j - 1];
}

NOINLINE void with_a_narrow_index(int n, int first, unsigned table[][256]) {
  // CHECK-DAG: run_time_tests.c:[[@LINE+1]]:{{.*}}tiled nest
  for (int i = 1; i < n; ++i)
    for (int j = first; j < first + n; ++j)
      table[i][(unsigned char)j] +=
          table[i - 1][(unsigned char)j] * 3 + table[i][(unsigned char)(j - 1)];
}

int main(void) {
  fill_ints((int *)cells, 4 * N * N, 0, 999);
  unsigned *const beyond = cells + 3 * N * N;
  TILED(N, with_stride(N, N, cells, beyond));
  TILED(N, with_stride(N, 2 * N, cells, beyond));
  NOT_TILED(with_stride(N, N - 1, cells, beyond));
  NOT_TILED(with_stride(N, 0, cells, beyond));
  NOT_TILED(with_stride(N, -N, beyond, beyond + N));
  NOT_TILED(with_stride(N, N, cells, cells + N * N - 2));
  TILED(N, with_stride(N, N, cells, cells + N * N - 1));
  print_hash(cells, sizeof cells);

  unsigned *rows[N];
  for (int i = 0; i < N; ++i)
    rows[i] = cells + i * 7 % N * N;
  TILED(N, with_rows(N, rows));
  rows[40] = rows[3] + 1;
  NOT_TILED(with_rows(N, rows));
  print_hash(cells, sizeof cells);

  TILED(N, with_a_narrow_index(N, 256 - N, (void *)cells));
  NOT_TILED(with_a_narrow_index(N, 257 - N, (void *)cells));
  NOT_TILED(with_a_narrow_index(N, 0, (void *)cells));
  print_hash(cells, sizeof cells);
}
