// Jacobi's five-point stencil on a square grid with fixed edges.
#include "../programs/bench.h"

enum { SIDE = 2000, STEPS = 50 };

static double start_of(long cell) { return (double)(mix(cell) % 1024); }

#define RELAXED(grid, at, n)                                                                       \
  (0.25 * ((grid)[(at) - (n)] + (grid)[(at) - 1] + (grid)[(at) + 1] + (grid)[(at) + (n)]))

#ifdef HAND
#include "ranks.h"

// Each rank has a band of rows, and a copy of the row on either side.
int main(void) {
  start_ranks();
  const long n = opaque(SIDE), first = first_of(n), own = end_of(n) - first;
  const int above = rank > 0 ? rank - 1 : MPI_PROC_NULL,
            below = rank + 1 < ranks ? rank + 1 : MPI_PROC_NULL;
  double *now = (double *)calloc((own + 2) * n, sizeof(double)) + n;
  double *next = (double *)calloc((own + 2) * n, sizeof(double)) + n;
  for (long cell = 0; cell < own * n; ++cell)
    now[cell] = next[cell] = start_of(first * n + cell);
  start_clock();
  for (int step = 0; step < STEPS; ++step) {
    MPI_Sendrecv(now, n, MPI_DOUBLE, above, 0, now + own * n, n, MPI_DOUBLE, below, 0,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Sendrecv(now + (own - 1) * n, n, MPI_DOUBLE, below, 0, now - n, n, MPI_DOUBLE, above, 0,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    for (long i = rank == 0; i < own - (rank == ranks - 1); ++i)
      for (long j = 1; j < n - 1; ++j)
        next[i * n + j] = RELAXED(now, i * n + j, n);
    double *old = now;
    now = next;
    next = old;
  }
  long total = 0;
  for (long cell = 0; cell < own * n; ++cell)
    total += (long)(now[cell] * 1000);
  stop_with_sum(total);
}
#else
#include <earth.h>

int main(void) {
  const long n = opaque(SIDE);
  double EARTH_GLOBAL *now = earth_global_alloc(n, n * sizeof(double));
  double EARTH_GLOBAL *next = earth_global_alloc(n, n * sizeof(double));
  earth_forall (long cell = 0; cell < n * n; ++cell)
    now[cell] = next[cell] = start_of(cell);
  bench_start();
  for (int step = 0; step < STEPS; ++step) {
    earth_forall (long i = 1; i < n - 1; ++i)
      for (long j = 1; j < n - 1; ++j)
        next[i * n + j] = RELAXED(now, i * n + j, n);
    double EARTH_GLOBAL *old = now;
    now = next;
    next = old;
  }
  long total = 0;
  earth_forall (long cell = 0; cell < n * n; ++cell)
    total += (long)(now[cell] * 1000);
  bench_stop(total);
}
#endif
