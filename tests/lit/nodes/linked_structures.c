// Trees and lists of many small allocations span the nodes. They are built, walked and freed in
// sequential code, by recursion and in loops.
// RUN: %compare --nodes %s | FileCheck %s
// RUN: %compare --nodes -O0 %s
// RUN: %compare --nodes -flto %s
#include "work.h"

struct cell {
  word value;
  struct cell EARTH_GLOBAL *left, *right;
};
typedef struct cell EARTH_GLOBAL *branch;

static branch build(int depth, word seed) {
  if (depth == 0)
    return NULL;
  branch made = depth % 3 ? earth_global_alloc(1, sizeof *made)
                          : earth_global_alloc_on(1, sizeof *made, seed % 7);
  made->value += seed; // It must have been zero.
  made->left = build(depth - 1, mix(seed));
  made->right = build(depth - 1, mix(seed + 1));
  return made;
}

// CHECK-DAG: :[[@LINE+1]]:{{.*}}made the recursion move to the node of its argument
static word sum(branch at) { return at ? at->value + 3 * sum(at->left) + sum(at->right) : 0; }

static void drop(branch at) {
  if (!at)
    return;
  drop(at->left);
  drop(at->right);
  earth_global_free(at);
}

int main(void) {
  for (int round = 0; round < 2; ++round) {
    branch root = build((int)opaque(10), round);
    print_word(sum(root));
    drop(root);
  }
  const long count = opaque(301);
  branch EARTH_GLOBAL *heads = earth_global_alloc(count, sizeof(branch));
  // CHECK-DAG: :[[@LINE+1]]:{{.*}}spread the loop over the nodes
  earth_forall (long i = 0; i < count; ++i)
    for (long length = 0; length < i % 9; ++length) {
      branch added = earth_global_alloc(1, sizeof *added);
      added->value = mix(i + length);
      added->left = heads[i];
      heads[i] = added;
    }
  word total = 0;
  earth_forall (long i = 0; i < count; ++i)
    total += sum(heads[count - 1 - i]) * i;
  earth_forall (branch at = heads[count - 2]; at; at = at->left)
    total += churn(at->value, 100);
  print_word(total);
}
