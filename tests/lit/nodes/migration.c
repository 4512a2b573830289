// A call goes to its subtree. Reading the remote half from node 0 would take hundreds of messages.
// RUN: %compare --nodes %s | FileCheck %s
// RUN: %if mpi %{ env EARTH_STATS=%t.json %mpirun 2 %built && FileCheck %s --check-prefix=STATS < %t.json %}
// STATS: "messages": {{[0-9][0-9]?}}{{[}]}}
#include "work.h"

struct cell {
  double value;
  struct cell EARTH_GLOBAL *left, *right;
  char padding[200];
};

// CHECK: :[[@LINE+1]]:{{.*}}made the recursion move to the node of its argument
static double scale(struct cell EARTH_GLOBAL *at, signed char depth) {
  if (!at)
    return 0;
  at->value = at->value * depth + scale(at->left, (signed char)(depth - 1));
  return at->value + scale(at->right, (signed char)(depth - 1)) / 3;
}

int main(void) {
  const long count = opaque((1 << 14) - 1);
  struct cell EARTH_GLOBAL *all = earth_global_alloc(count, sizeof *all);
  earth_forall (long i = 0; i < count; ++i) {
    const long step = ((i + 1) & -(i + 1)) / 2;
    all[i].value = (double)(mix(i) % 100);
    all[i].left = step ? &all[i - step] : NULL;
    all[i].right = step ? &all[i + step] : NULL;
  }
  for (int round = 0; round < 2; ++round)
    printf("%a\n", scale(&all[count / 2], 5));
  printf("%a\n", all[count - 1].value);
}
