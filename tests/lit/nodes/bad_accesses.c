// REQUIRES: mpi
// RUN: %earthcc -O2 %s -o %t
// RUN: not %mpirun 2 %t past 2>&1 | FileCheck %s --check-prefix=PAST
// RUN: not %mpirun 1 %t past 2>&1 | FileCheck %s --check-prefix=PAST
// RUN: not %mpirun 3 %t before 2>&1 | FileCheck %s --check-prefix=BEFORE
// RUN: not %mpirun 2 %t gathered 2>&1 | FileCheck %s --check-prefix=GATHERED
// RUN: not %mpirun 2 %t freed 2>&1 | FileCheck %s --check-prefix=FREED
// RUN: not %mpirun 2 %t twice 2>&1 | FileCheck %s --check-prefix=TWICE
// RUN: not %mpirun 2 %t library 2>&1 | FileCheck %s --check-prefix=LIBRARY
// RUN: not %mpirun 2 %t cast 2>&1 | FileCheck %s --check-prefix=CAST
// RUN: not %mpirun 4 %t huge 2>&1 | FileCheck %s --check-prefix=HUGE
// RUN: not %earthcc -DVARIABLE -c %s -o /dev/null 2>&1 | FileCheck %s --check-prefix=VARIABLE
#include "work.h"

#include <errno.h>
#include <string.h>

#ifdef VARIABLE
// VARIABLE: error: the variable 'misplaced' cannot be EARTH_GLOBAL
long *EARTH_GLOBAL misplaced;
#endif

NOINLINE static long read_plainly(const volatile long *from) { return *from; }

int main(int count, char **words) {
  const long n = opaque(1001);
  const char *which = words[count - 1];
  long EARTH_GLOBAL *table = earth_global_alloc(n, sizeof(long));
  long total = 0;
  if (strcmp(which, "past") == 0) {
    // PAST: earth: on node {{.}}, a write of 8 bytes at offset 8008 is outside a global allocation of 8008 bytes
    earth_forall (long i = 0; i <= n; ++i)
      table[i] = i;
  } else if (strcmp(which, "before") == 0) {
    // BEFORE: a read of 8 bytes at offset -8 is outside
    total = table[opaque(-1)];
  } else if (strcmp(which, "gathered") == 0) {
    // GATHERED: a read of 8 bytes at offset 40000 is outside
    table[n - 1] = 5000;
    earth_forall (long i = 0; i < n; ++i)
      total += table[table[i]];
  } else if (strcmp(which, "freed") == 0 || strcmp(which, "twice") == 0) {
    // FREED: outside every global allocation
    // TWICE: earth_global_free was given a pointer that is not that of a live global allocation
    earth_global_free(table);
    which[0] == 'f' ? (void)(total = table[0]) : earth_global_free(table);
  } else if (strcmp(which, "library") == 0) {
    // LIBRARY: fread: it was given a pointer to global memory
    total = (long)fread((void *)table, 1, 8000, fopen(words[0], "r"));
  } else if (strcmp(which, "cast") == 0) {
    // CAST: using a pointer to global memory as a plain one
    long (*volatile read)(const volatile long *) = read_plainly;
    total = read((long *)table);
  } else {
    // HUGE: null null null 1
    // HUGE: through a null global pointer
    const size_t sizes[] = {(size_t)-1 / 2, (size_t)1 << 44, (size_t)1 << 38};
    for (int i = 0; i < 3; ++i)
      printf("%s ", (table = earth_global_alloc_on(sizes[i], 8, 3)) ? "memory" : "null");
    printf("%d\n", errno == ENOMEM);
    fflush(stdout);
    usleep(100000); // The launcher does not keep the order of its two streams.
    total = table[1];
  }
  print_word(total);
}
