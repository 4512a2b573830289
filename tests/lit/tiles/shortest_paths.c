// Floyd and Warshall's algorithm, with negative entries and cycles. In place, a step changes the row
// and the column that it reads.
// RUN: %compare -fearth-tile-size=8 -fwrapv %s | FileCheck %s
#include "tiles.h"

static int path[LARGEST][LARGEST], row[LARGEST + 1][LARGEST], column[LARGEST + 1][LARGEST];

NOINLINE void with_copies(int n) {
  // CHECK-DAG: shortest_paths.c:[[@LINE+1]]:{{.*}}tiled nest, 8 x 8 x 8 along (L1, L2, L3), blocked for registers [
  for (int k = 0; k < n; ++k)
    for (int i = 0; i < n; ++i)
      for (int j = 0; j < n; ++j) {
        path[i][j] = min(path[i][j], column[k][i] + row[k][j]);
        if (i == k + 1)
          row[k + 1][j] = path[i][j];
        if (j == k + 1)
          column[k + 1][i] = path[i][j];
      }
}

NOINLINE void in_place(int n) {
  // CHECK-DAG: shortest_paths.c:[[@LINE+1]]:{{.*}}remark: {{tiled nest|loop not tiled: along .*wait for}}
  for (int k = 0; k < n; ++k)
    for (int i = 0; i < n; ++i)
      for (int j = 0; j < n; ++j)
        if (path[i][k] + path[k][j] < path[i][j])
          path[i][j] = path[i][k] + path[k][j];
}

// What the variable holds is soon out of date, and must stay so.
NOINLINE void with_a_stale_variable(int n) {
  // CHECK-DAG: shortest_paths.c:[[@LINE+1]]:{{.*}}loop not tiled: a variable carries a value
  for (int k = 0; k < n; ++k)
    for (int i = 0; i < n; ++i) {
      const int to_k = path[i][k];
      for (int j = 0; j < n; ++j)
        path[i][j] = min(path[i][j], to_k + path[k][j]);
    }
}

int main(void) {
  void (*const ways[])(int) = {with_copies, in_place, with_a_stale_variable};
  for (int index = 0; index < SIZE_COUNT * 6; ++index) {
    const int n = sizes[index / 6], way = index % 3;
    fill_ints(*path, LARGEST * LARGEST, index % 2 ? -3 : 0, 500);
    fill_ints(*row, LARGEST, -3, 400);
    fill_ints(*column, LARGEST, -3, 300);
    TILED(way == 0 ? n : 0, ways[way](n));
    print_hash(path, sizeof path);
  }
}
