// What the versions that call MPI by hand share. Arrays are dealt out in blocks.
#pragma once
#include "../programs/bench.h"

#include <mpi.h>
#include <string.h>

static int rank, ranks;

static inline void start_ranks(void) {
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
}

static inline long block_of(long count) { return (count + ranks - 1) / ranks; }
static inline long first_of(long count) { return rank * block_of(count); }
static inline long end_of(long count) {
  const long end = first_of(count) + block_of(count);
  return end < count ? end : count;
}

static inline void start_clock(void) {
  MPI_Barrier(MPI_COMM_WORLD);
  bench_start();
}

static inline void stop_with_sum(long own) {
  long total = 0;
  MPI_Reduce(&own, &total, 1, MPI_LONG, MPI_SUM, 0, MPI_COMM_WORLD);
  if (rank == 0)
    bench_stop(total);
  MPI_Finalize();
}
