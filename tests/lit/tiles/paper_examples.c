// The small examples of Mullapudi and Bondhugula, "Tiling for Dynamic Scheduling".
// RUN: %compare -fearth-tile-size=8 %s | FileCheck %s
#include "tiles.h"

static unsigned a[LARGEST + 1], b[LARGEST + 1];

// Dependences go both ways along j, which the classic condition forbids.
NOINLINE void broadcast(int n) {
  // CHECK-DAG: paper_examples.c:[[@LINE+1]]:{{.*}}tiled nest, 8 x 8 along (L1, L2) [
  for (int i = 0; i < n; ++i)
    for (int j = 0; j < n; ++j) {
      a[j] += b[i];
      if (i == j)
        b[i + 1] = a[j];
    }
}

NOINLINE void around_diagonal(int n) {
  // CHECK-DAG: paper_examples.c:[[@LINE+1]]:{{.*}}tiled nest, {{.*}}with its index set split
  for (int i = 0; i < n; ++i)
    for (int j = 0; j < n; ++j) {
      if (j > i)
        a[j] += a[i];
      if (j < i)
        a[j] += a[i];
    }
}

NOINLINE void sums_backwards(int n) {
  // CHECK-DAG: paper_examples.c:[[@LINE+1]]:{{.*}}tiled nest, {{.*}}with a reduction reversed
  for (int i = 0; i < n; ++i)
    for (int j = 0; j < i + 1; ++j)
      a[i] += a[i - j];
}

int main(void) {
  for (int index = 0; index < SIZE_COUNT; ++index) {
    const int n = sizes[index];
    fill_ints((int *)a, LARGEST + 1, 0, 999);
    fill_ints((int *)b, LARGEST + 1, 5, 777);
    TILED(n, broadcast(n));
    print_hash(b, sizeof b);
    TILED(n, around_diagonal(n));
    print_hash(a, sizeof a);
    TILED(n, sums_backwards(n));
    print_hash(a, sizeof a);
  }
}
