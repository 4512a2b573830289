// A loop that needs this node's memory, or its addresses, runs where it is and says why.
// RUN: %compare --nodes %s | FileCheck %s --implicit-check-not='spread the loop'
#include "work.h"

#include <assert.h>

typedef word (*operation)(word);
static word twice(word x) { return 2 * x; }
static const char *const names[] = {"zero", "one"};

struct task {
  operation apply;
  const char *name;
  word value;
};

int main(void) {
  const long n = opaque(1009);
  const word *local = random_words(n);
  struct task EARTH_GLOBAL *tasks = earth_global_alloc(n, sizeof *tasks);
  // CHECK-DAG: :[[@LINE+1]]:{{.*}}not spread over the nodes: it reads memory that is not global
  earth_forall (long i = 0; i < n; ++i)
    tasks[i].value = local[i];
  // CHECK-DAG: :[[@LINE+1]]:{{.*}}not spread over the nodes: it uses the address of a function
  earth_forall (long i = 0; i < n; ++i)
    tasks[i].apply = twice;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}}not spread over the nodes: it uses the address
  earth_forall (long i = 0; i < n; ++i)
    tasks[i].name = names[i % 2];
  // CHECK-DAG: :[[@LINE+1]]:{{.*}}not spread over the nodes: {{it calls a function through a pointer|an iteration may fail}}
  earth_forall (long i = 0; i < n; ++i)
    tasks[i].value = tasks[i].apply(tasks[i].value);
  // CHECK-DAG: :[[@LINE+1]]:{{.*}}not spread over the nodes: it keeps the address of plain memory
  earth_forall (long i = 0; i < n; ++i) {
    char *name = calloc(2, 1);
    name[0] = (char)('a' + i % 26);
    tasks[i].name = name;
  }
  word total = 0;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}}not spread over the nodes: an iteration may fail
  earth_forall (long i = 0; i < n; ++i) {
    assert(tasks[i].value % 2 == 0);
    total += tasks[mix(i) % n].value;
  }
  printf("%lu %s\n", total, tasks[n - 2].name);
}
