// Dependent reads at random places travel thousands to a message. Singly they would need 400,000.
// RUN: %compare --nodes --most-messages 4000 %s | FileCheck %s
#include "work.h"

struct entry {
  word key;
  struct entry EARTH_GLOBAL *left, *right;
  float weight;
  char tag;
};
typedef struct entry EARTH_GLOBAL *tree;

static inline word find(tree at, word key) {
  while (at && at->key != key)
    at = key < at->key ? at->left : at->right;
  return at ? (word)at->weight + at->tag : 1;
}

NOINLINE word search(tree root, long count, long queries) {
  word total = 0;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}}gathered the remote reads of {{[0-9]+}} iterations
  earth_forall (long i = 0; i < queries; ++i)
    total += find(root, mix(i) % (2 * count));
  return total;
}

// The two reads of a step are independent, and the iterations end at different times.
NOINLINE void walk(const int EARTH_GLOBAL *next, const short EARTH_GLOBAL *cost, long size,
                   word EARTH_GLOBAL *ends, long walks) {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}}gathered the remote reads of {{[0-9]+}} iterations, which wait in 1 place
  earth_forall (long i = 0; i < walks; ++i) {
    word at = mix(i) % size, paid = 0;
    do {
      paid += cost[at];
      at = next[at];
    } while (paid < 40);
    ends[i] = at + paid;
  }
}

NOINLINE void into_local_memory(const int EARTH_GLOBAL *next, long size, word *to, long count) {
  // CHECK-DAG: :[[@LINE+2]]:{{.*}}not spread over the nodes: it writes memory that is not global; it runs where it is, with split-phase accesses
  // CHECK-DAG: :[[@LINE+1]]:{{.*}}gathered the remote reads
  earth_forall (long i = 0; i < count; ++i) {
    int path[5];
    path[0] = (int)(mix(i) % size);
    for (int step = 1; step < 5; ++step)
      path[step] = next[path[step - 1]];
    to[i] = path[i % 5];
  }
}

NOINLINE word rows(const int EARTH_GLOBAL *next, const short EARTH_GLOBAL *cost, long size) {
  word total = 0;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}}gathered the remote reads
  earth_forall (long i = 0; i < size / 8; ++i)
    for (long k = next[i] / 2, end = k + next[i] % 7; k < end; ++k)
      total += (word)cost[next[k]] * k;
  return total;
}

int main(void) {
  const long count = opaque((1 << 14) - 1), size = opaque(100003), walks = opaque(20011);
  tree all = earth_global_alloc_cyclic(count, sizeof *all, 5);
  earth_forall (long i = 0; i < count; ++i) {
    const long step = ((i + 1) & -(i + 1)) / 2;
    all[i] = (struct entry){2 * i, step ? &all[i - step] : NULL, step ? &all[i + step] : NULL,
                            (float)i, (char)(i % 100)};
  }
  print_word(search(&all[count / 2], count, walks));

  int EARTH_GLOBAL *next = earth_global_alloc(size * sizeof(int), 1); // Some lie across two nodes.
  short EARTH_GLOBAL *cost = earth_global_alloc(size, sizeof(short));
  word EARTH_GLOBAL *ends = earth_global_alloc(walks, sizeof(word));
  earth_forall (long i = 0; i < size; ++i) {
    next[i] = (int)(mix(i) % size);
    cost[i] = (short)(1 + mix(i + 1) % 15);
  }
  walk(next, cost, size, ends, walks);
  word hash = 0;
  for (long i = 0; i < walks; ++i)
    hash = mix(hash + ends[i]);
  print_word(hash);
  word *local = random_words(walks);
  into_local_memory(next, size, local, walks);
  print_hash(local, walks * sizeof *local);
  print_word(rows(next, cost, size));
}
