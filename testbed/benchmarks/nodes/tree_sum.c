// Sums a binary tree of pointers by recursion. It lies in pre-order, so each node holds whole
// subtrees.
#include "../programs/bench.h"

enum { DEPTH = 22, REPEATS = 5 };

#ifdef HAND
#include "ranks.h"
#define EARTH_GLOBAL
#else
#include <earth.h>
#endif

struct tree {
  long value;
  struct tree EARTH_GLOBAL *left, *right;
};

// Of the subtree whose root is at this place in pre-order.
static long size_at(long place, long size) {
  for (; place > 0; size /= 2)
    place -= place > size / 2 ? size / 2 + 1 : 1;
  return size;
}

static long sum(const struct tree EARTH_GLOBAL *root) {
  return root ? root->value + sum(root->left) + sum(root->right) : 0;
}

#ifdef HAND
// Each rank sums the subtrees that it holds whole, and its other values singly.
int main(void) {
  start_ranks();
  const long count = opaque((1L << DEPTH) - 1), first = first_of(count), end = end_of(count);
  struct tree *all = calloc(block_of(count), sizeof *all);
  for (long i = first; i < end; ++i) {
    const long size = size_at(i, count);
    all[i - first].value = mix(i) % 1000;
    if (size > 1 && i + size <= end) {
      all[i - first].left = &all[i - first + 1];
      all[i - first].right = &all[i - first + 1 + size / 2];
    }
  }
  start_clock();
  long total = 0;
  for (int repeat = 0; repeat < REPEATS; ++repeat)
    for (long i = opaque(first); i < end; i += all[i - first].left ? size_at(i, count) : 1)
      total += sum(&all[i - first]);
  stop_with_sum(total);
}
#else
int main(void) {
  const long count = opaque((1L << DEPTH) - 1);
  struct tree EARTH_GLOBAL *all = earth_global_alloc(count, sizeof *all);
  earth_forall (long i = 0; i < count; ++i) {
    const long size = size_at(i, count);
    all[i].value = mix(i) % 1000;
    all[i].left = size > 1 ? &all[i + 1] : NULL;
    all[i].right = size > 1 ? &all[i + 1 + size / 2] : NULL;
  }
  bench_start();
  long total = 0;
  for (int repeat = 0; repeat < REPEATS; ++repeat)
    total += sum(all + opaque(0));
  bench_stop(total);
  earth_global_free(all);
}
#endif
