// EARTH's operations: get, put, block move, remote signal and both kinds of invocation.
// REQUIRES: mpi
// RUN: %earthcc -O2 %s -o %t
// RUN: %run %t | FileCheck %s -DNODES=1
// RUN: for n in 1 2 3 4; do %mpirun $n %t | FileCheck %s -DNODES=$n || exit; done
// RUN: env EARTH_EUS=3 EARTH_STRESS=1 %mpirun 3 %t | FileCheck %s -DNODES=3
#include <earth/nodes.h>
#include <stdio.h>

struct call {
  int n;
  long EARTH_GLOBAL *visited;
  unsigned home;
  long *result;
  earth_slot *slot;
};

struct frame {
  struct call call;
  long parts[2];
  earth_slot both;
};

static void reply(const struct call *to, long value) {
  earth_signal_on_with(to->home, to->slot, to->result, &value, sizeof value);
}

static void add(void *memory) {
  const struct frame *own = memory;
  reply(&own->call, own->parts[0] + own->parts[1]);
}

static void fibonacci(void *memory) {
  struct frame *own = memory;
  own->call.visited[earth_this_node()] = 1;
  if (own->call.n < 2) {
    reply(&own->call, own->call.n);
    return;
  }
  earth_slot_init(&own->both, 2, 0, add, own);
  for (int side = 0; side < 2; ++side) {
    const struct frame callee = {.call = {own->call.n - 1 - side, own->call.visited,
                                          earth_this_node(), &own->parts[side], &own->both}};
    if (own->call.n == 14 - side)
      earth_invoke((earth_this_node() + 1) % earth_node_count(), fibonacci, &callee, sizeof callee);
    else
      earth_invoke_anywhere(fibonacci, &callee, sizeof callee);
  }
}

static long EARTH_GLOBAL *table;
static long values[4] = {1, 2, 3, 4}, result;
static earth_slot slot;

static void print_result(void *unused) {
  (void)unused;
  long visited = 0;
  for (unsigned node = 0; node < earth_node_count(); ++node)
    visited += table[node];
  // CHECK: 0 1 2 3
  // CHECK-NEXT: 377 on [[NODES]] nodes
  printf("%ld on %ld nodes\n", result, visited);
}

static void compute(void *unused) {
  (void)unused;
  printf("%ld %ld %ld %ld\n", values[0], values[1], values[2], values[3]);
  earth_slot_init(&slot, 1, 0, print_result, NULL);
  const struct frame first = {.call = {14, table, 0, &result, &slot}};
  earth_invoke(0, fibonacci, &first, sizeof first);
}

static void get(void *unused) {
  earth_slot_init(&slot, 1, 0, compute, unused);
  earth_get(values, table + 47, sizeof values, &slot);
}

static void move(void *unused) {
  earth_slot_init(&slot, 1, 0, get, unused);
  earth_block_move(table + 48, table + 96, sizeof values, &slot);
}

static void put(void *unused) {
  earth_slot_init(&slot, 1, 0, move, unused);
  earth_put(table + 96, values, sizeof values, &slot);
}

int main(void) {
  table = earth_global_alloc(100, sizeof(long));
  earth_run(put, NULL);
}
