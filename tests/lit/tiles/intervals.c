// Recurrences over intervals, with the accumulator in each of the places where people keep it.
// RUN: %compare -fearth-tile-size=8 %s | FileCheck %s
#include "tiles.h"

#include <limits.h>

static int table[LARGEST * LARGEST], choice[LARGEST * LARGEST], weight[LARGEST + 1];

NOINLINE void in_memory(int n, int best[n][n]) {
  // CHECK-DAG: intervals.c:[[@LINE+1]]:{{.*}}tiled nest, {{.*}}merged along {{.*}}reduction reordered
  for (int i = n - 1; i >= 0; --i)
    for (int j = i + 1; j < n; ++j) {
      for (int k = 0; k < j - i; ++k)
        best[i][j] = max(best[i][k + i] + best[k + i + 1][j], best[i][j]);
      best[i][j] = max(best[i][j], best[i + 1][j - 1] + (weight[i] + weight[j] == 9));
    }
}

NOINLINE void in_a_variable(int n) {
  // CHECK-DAG: intervals.c:[[@LINE+1]]:{{.*}}tiled nest, {{.*}}reduction reordered
  for (int i = n - 2; i >= 0; --i)
    for (int j = i + 1; j < n; ++j) {
      int best = max(table[(i + 1) * n + j], table[i * n + j - 1]) + weight[j];
      for (int k = i + 1; k < j; ++k)
        best = max(best, table[i * n + k] + table[(k + 1) * n + j]);
      table[i * n + j] = best - weight[i];
    }
}

// Of equal costs the first wins, so these must stay in order.
NOINLINE void with_the_position(int n) {
  // CHECK-DAG: intervals.c:[[@LINE+1]]:{{.*}}tiled nest, 8 x 8 along (L2, L1 + L2), merged along L2 + L3 [
  for (int length = 1; length < n; ++length)
    for (int i = 0; i + length < n; ++i) {
      const int j = i + length;
      table[i * n + j] = INT_MAX;
      for (int k = i; k < j; ++k) {
        const int cost = table[i * n + k] + table[(k + 1) * n + j] + weight[i] * weight[k + 1];
        if (cost < table[i * n + j]) {
          table[i * n + j] = cost;
          choice[i * n + j] = k;
        }
      }
    }
}

int main(void) {
  fill_ints(weight, LARGEST + 1, 1, 8);
  for (int index = 0; index < SIZE_COUNT; ++index) {
    const int n = sizes[index];
    fill_ints(table, LARGEST * LARGEST, -9, 9);
    TILED(n, in_memory(n, (void *)table));
    print_hash(table, sizeof table);
    TILED(n, in_a_variable(n));
    print_hash(table, sizeof table);
    TILED(n, with_the_position(n));
    print_hash(table, sizeof table);
    print_hash(choice, sizeof choice);
  }
}
