// Each iteration runs on the node that holds what it writes. The nodes' addresses differ, unless the
// machine does not randomise them.
// REQUIRES: mpi
// RUN: %earthcc -O2 %s -o %t
// RUN: %mpirun 3 %t | FileCheck %s
// RUN: env EARTH_STATS=%t.json %mpirun 3 %t && FileCheck %s --check-prefix=STATS < %t.json
#include "work.h"

typedef int EARTH_GLOBAL *ints;

// What a spread loop allocates is on its own node.
NOINLINE static void show_nodes(ints table, long first, long end) {
  earth_forall (long i = first; i < end; ++i) {
    void EARTH_GLOBAL *witness = earth_global_alloc(1, 1);
    table[i] = (int)earth_node_of(witness);
    earth_global_free(witness);
  }
  for (long i = first; i < end; ++i)
    printf("%d%u ", table[i], earth_node_of(&table[i]));
  puts("");
}

int main(void) {
  // CHECK: 3 nodes
  printf("%u nodes\n", earth_node_count());
  // CHECK-NEXT: 00 00 00 11 11 11 22 22 {{$}}
  show_nodes(earth_global_alloc(8, sizeof(int)), 0, 8);
  // CHECK-NEXT: 11 22 22 {{$}}
  show_nodes(earth_global_alloc(8, sizeof(int)), 5, 8);
  // CHECK-NEXT: 00 00 11 11 22 22 00 00 11 {{$}}
  show_nodes(earth_global_alloc_cyclic(9, sizeof(int), 2), 0, 9);
  // CHECK-NEXT: 22 22 22 {{$}}
  show_nodes(earth_global_alloc_on(3, sizeof(int), 5), 0, 3);
}
// STATS: "messages": {{[1-9]}}
