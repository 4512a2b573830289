// With no flag: the tiles' sizes, their vectors, their graph, and problems around those sizes.
// RUN: %compare %s | FileCheck %s
// RUN: %earthcc -O2 -S -emit-llvm %s -o - | FileCheck %s --check-prefix=IR
// RUN: rm -rf %t.dump && %earthcc -O2 -c %s -o /dev/null -fearth-report -fearth-dump=%t.dump 2>&1 \
// RUN:   | FileCheck %s --check-prefix=REPORT
// RUN: FileCheck %s --check-prefix=DOT < %t.dump/best_paths.tiles.dot
// RUN: %earth partition %t.dump/best_paths.tiles.json --machine smp
// RUN: %earthcc -O2 -c %s -o /dev/null -Rpass=earth -fno-earth-tile 2>&1 | not grep 'tiled nest'
// RUN: not %earthcc -O2 -c %s -o /dev/null -fearth-tile-size=1 2>&1 | FileCheck %s --check-prefix=BAD
#include "tiles.h"

// BAD: -fearth-tile-size: '1' is neither a number from 2 to 65536 nor 'auto'
// REPORT: best_paths: nest at {{.*}}: nodes 16,
// DOT: tile 0 0
// DOT: ->
// IR-LABEL: define {{.*}}@best_paths.earth.tile(
// IR: store <4 x i32>
NOINLINE void best_paths(int rows, int columns, int *cost) {
  // CHECK: sizes_from_the_cache.c:[[@LINE+1]]:{{.*}}tiled nest, 64 x 1024 along (L1, L2)
  for (int i = 1; i < rows; ++i)
    for (int j = 1; j < columns; ++j)
      cost[i * columns + j] += min(cost[(i - 1) * columns + j - 1], cost[(i - 1) * columns + j]);
}

int main(void) {
  const int rows[] = {64, 65, 66, 257}, columns[] = {1024, 1025, 1026, 4099};
  static int cost[257 * 4099];
  for (int index = 0; index < 16; ++index) {
    fill_ints(cost, 2 * 4099, 0, 99);
    best_paths(rows[index / 4], columns[index % 4], cost);
    print_hash(cost, sizeof(int) * rows[index / 4] * columns[index % 4]);
  }
}
