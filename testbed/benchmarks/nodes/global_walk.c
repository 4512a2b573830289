// Random walks over a table, with eight dependent reads each.
#include "../programs/bench.h"

enum { STEPS = 8 };

#if defined(BLOCKING)
#include "ranks.h"

// All walks would take minutes, so this times one in 500 and scales the time up.
int main(void) {
  start_ranks();
  const long size = opaque(1 << 23), walks = opaque(1000000), sample = 500, block = block_of(size);
  long *next = NULL;
  MPI_Win window;
  MPI_Win_allocate(block * sizeof(long), sizeof(long), MPI_INFO_NULL, MPI_COMM_WORLD, (void *)&next,
                   &window);
  for (long i = first_of(size); i < end_of(size); ++i)
    next[i - first_of(size)] = mix(i) % size;
  MPI_Win_lock_all(0, window);
  start_clock();
  for (long walk = first_of(walks); walk < end_of(walks); walk += sample)
    for (long step = 0, at = walk; step < STEPS; ++step) {
      const int owner = at / block;
      if (owner == rank) {
        at = next[at % block];
        continue;
      }
      MPI_Get(&at, 1, MPI_LONG, owner, at % block, 1, MPI_LONG, window);
      MPI_Win_flush(owner, window);
    }
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank == 0)
    fprintf(stderr, "kernel %.6f\n", (bench_now() - bench_started) * sample);
  MPI_Win_unlock_all(window);
  MPI_Win_free(&window);
  MPI_Finalize();
}
#elif defined(HAND)
#include "ranks.h"

// A rank's walks advance in batches that fit the cache. Each step asks every rank in one message.
enum { BATCH = 1 << 15, MOST_RANKS = 64 };

static void offsets_of(const int *counts, int *offsets) {
  for (int each = 0; each < ranks; ++each)
    offsets[each + 1] = offsets[each] + counts[each];
}

static void step(long *at, int count, const long *next, long block) {
  static long sorted[BATCH], asked[BATCH * MOST_RANKS];
  int counts[MOST_RANKS] = {0}, offsets[MOST_RANKS + 1] = {0}, places[MOST_RANKS + 1];
  int asked_counts[MOST_RANKS], asked_offsets[MOST_RANKS + 1] = {0};
  for (int walk = 0; walk < count; ++walk)
    ++counts[at[walk] / block];
  offsets_of(counts, offsets);
  memcpy(places, offsets, sizeof places);
  for (int walk = 0; walk < count; ++walk)
    sorted[places[at[walk] / block]++] = at[walk] % block;
  MPI_Alltoall(counts, 1, MPI_INT, asked_counts, 1, MPI_INT, MPI_COMM_WORLD);
  offsets_of(asked_counts, asked_offsets);
  MPI_Alltoallv(sorted, counts, offsets, MPI_LONG, asked, asked_counts, asked_offsets, MPI_LONG,
                MPI_COMM_WORLD);
  for (int each = 0; each < asked_offsets[ranks]; ++each)
    asked[each] = next[asked[each]];
  // Only the sum is wanted, so the walks need not return to their order.
  MPI_Alltoallv(asked, asked_counts, asked_offsets, MPI_LONG, at, counts, offsets, MPI_LONG,
                MPI_COMM_WORLD);
}

int main(void) {
  start_ranks();
  const long size = opaque(1 << 23), walks = opaque(1000000);
  long *next = malloc(block_of(size) * sizeof(long));
  for (long i = first_of(size); i < end_of(size); ++i)
    next[i - first_of(size)] = mix(i) % size;
  start_clock();
  long total = 0;
  for (long done = 0; done < block_of(walks); done += BATCH) {
    static long at[BATCH];
    int count = 0;
    for (long walk = first_of(walks) + done; walk < end_of(walks) && count < BATCH; ++walk)
      at[count++] = walk;
    for (int each = 0; each < STEPS; ++each)
      step(at, count, next, block_of(size));
    for (int walk = 0; walk < count; ++walk)
      total += at[walk];
  }
  stop_with_sum(total);
}
#else
#include <earth.h>

int main(void) {
  const long size = opaque(1 << 23), walks = opaque(1000000);
  long EARTH_GLOBAL *next = earth_global_alloc(size, sizeof(long));
  earth_forall (long i = 0; i < size; ++i)
    next[i] = mix(i) % size;
  long total = 0;
  bench_start();
  earth_forall (long walk = 0; walk < walks; ++walk) {
    long at = walk;
    for (int step = 0; step < STEPS; ++step)
      at = next[at];
    total += at;
  }
  bench_stop(total);
  earth_global_free(next);
}
#endif
