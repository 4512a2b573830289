// REQUIRES: mpi
// A program with no use for nodes runs once too, unless it is asked not to, or is merely called by a rank.
// RUN: %earthcc -O2 %s -o %t.plain
// RUN: %mpirun 3 %t.plain | count 1
// RUN: env EARTH_MPI=off %mpirun 3 %t.plain | count 3
// RUN: %mpirun 2 sh -c '"$0"; true' %t.plain | count 2
// RUN: env EARTH_MPI=maybe %t.plain 2>&1 | grep "EARTH_MPI=maybe is not 'auto' or 'off'"

// What node 0 starts runs alone.
// RUN: %earthcc -O2 -DGLOBAL %s -o %t.global
// RUN: %mpirun 2 %t.global %t.global | sort | FileCheck %s --check-prefix=CHILD
// CHILD: 7 on 1 nodes
// CHILD-NEXT: 7 on 2 nodes

// One that calls MPI itself keeps its ranks, each with threads and its own global memory.
// RUN: env OMPI_CC=%earthcc mpicc -O2 -DGLOBAL -DOWN_MPI %s -o %t.own
// RUN: env EARTH_EUS=2 EARTH_STRESS=1 %mpirun 3 %t.own | FileCheck %s --check-prefix=OWN
// OWN-COUNT-3: 21 on 1 nodes

// MPI's own leaks do not count against the program.
// RUN: %earthcc -O1 -DGLOBAL -fsanitize=address %s -o %t.asan && %mpirun 2 %t.asan

// With no back end it runs on one node.
// RUN: rm -rf %t.lib && mkdir %t.lib && cp %build/lib/libearth.so.1 %t.lib
// RUN: env LD_LIBRARY_PATH=%t.lib %mpirun 2 %t.global 2> %t.err | FileCheck %s --check-prefix=ALONE
// RUN: grep 'running on one node' %t.err
// RUN: %earthcc -O2 -DGLOBAL -static %s -o %t.static
// RUN: %mpirun 2 %t.static | FileCheck %s --check-prefix=ALONE
// RUN: %earthcc -O1 -DGLOBAL -fearth-check %s -o %t.checked
// RUN: %mpirun 2 %t.checked | FileCheck %s --check-prefix=ALONE
// ALONE: 7 on 1 nodes
// ALONE-NOT: nodes
#include "work.h"

#include <sys/wait.h>
#ifdef OWN_MPI
#include <mpi.h>
#endif

int main(int count, char **words) {
  long total = 0;
  unsigned nodes = 1;
#ifdef GLOBAL
  long EARTH_GLOBAL *table = earth_global_alloc(7, sizeof(long));
  earth_forall (long i = 0; i < 7; ++i)
    table[i] = churn(i, 1000) != 0;
  for (long i = 0; i < 7; ++i)
    total += table[i];
  earth_global_free(table);
  nodes = earth_node_count();
#endif
#ifdef OWN_MPI
  MPI_Init(&count, &words);
  MPI_Allreduce(MPI_IN_PLACE, &total, 1, MPI_LONG, MPI_SUM, MPI_COMM_WORLD);
  MPI_Finalize();
#endif
  if (count > 1 && fork() == 0)
    execl(words[1], words[1], NULL);
  wait(NULL);
  printf("%ld on %u nodes\n", total, nodes);
}
