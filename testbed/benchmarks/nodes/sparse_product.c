// Multiplies a vector by a sparse matrix in compressed rows, again and again. One entry of each row
// may be in any column, and the rest are near the diagonal.
#include "../programs/bench.h"

enum { ROWS = 1 << 19, IN_ROW = 8, REPEATS = 20 };

static int column_of(long entry) {
  return entry % IN_ROW == 0 ? mix(entry) % ROWS : (entry / IN_ROW + mix(entry) % 512) % ROWS;
}
static double value_of(long entry) { return (double)(mix(entry + 1) % 256) / 1024; }

#ifdef HAND
#include "ranks.h"

// With columns all over the vector, gathering the whole of it is the least work.
int main(void) {
  start_ranks();
  const long rows = opaque(ROWS), first = first_of(rows), own = end_of(rows) - first;
  long *starts = malloc((own + 1) * sizeof(long));
  int *columns = malloc(own * IN_ROW * sizeof(int));
  double *values = malloc(own * IN_ROW * sizeof(double));
  double *x = malloc(block_of(rows) * ranks * sizeof(double)),
         *y = malloc(block_of(rows) * sizeof(double));
  for (long row = 0; row <= own; ++row)
    starts[row] = row * IN_ROW;
  for (long entry = 0; entry < own * IN_ROW; ++entry) {
    columns[entry] = column_of(first * IN_ROW + entry);
    values[entry] = value_of(first * IN_ROW + entry);
  }
  for (long row = 0; row < own; ++row)
    y[row] = (first + row) % 100;
  start_clock();
  for (int repeat = 0; repeat < REPEATS; ++repeat) {
    MPI_Allgather(y, block_of(rows), MPI_DOUBLE, x, block_of(rows), MPI_DOUBLE, MPI_COMM_WORLD);
    for (long row = 0; row < own; ++row) {
      double sum = 0;
      for (long entry = starts[row]; entry < starts[row + 1]; ++entry)
        sum += values[entry] * x[columns[entry]];
      y[row] = sum;
    }
  }
  long total = 0;
  for (long row = 0; row < own; ++row)
    total += (long)(y[row] * 1e6);
  stop_with_sum(total);
}
#else
#include <earth.h>

int main(void) {
  const long rows = opaque(ROWS);
  long EARTH_GLOBAL *starts = earth_global_alloc(rows + 1, sizeof(long));
  int EARTH_GLOBAL *columns = earth_global_alloc(rows * IN_ROW, sizeof(int));
  double EARTH_GLOBAL *values = earth_global_alloc(rows * IN_ROW, sizeof(double));
  double EARTH_GLOBAL *x = earth_global_alloc(rows, sizeof(double));
  double EARTH_GLOBAL *y = earth_global_alloc(rows, sizeof(double));
  earth_forall (long row = 0; row <= rows; ++row)
    starts[row] = row * IN_ROW;
  earth_forall (long entry = 0; entry < rows * IN_ROW; ++entry) {
    columns[entry] = column_of(entry);
    values[entry] = value_of(entry);
  }
  earth_forall (long row = 0; row < rows; ++row)
    x[row] = row % 100;
  bench_start();
  for (int repeat = 0; repeat < REPEATS; ++repeat) {
    earth_forall (long row = 0; row < rows; ++row) {
      double sum = 0;
      for (long entry = starts[row]; entry < starts[row + 1]; ++entry)
        sum += values[entry] * x[columns[entry]];
      y[row] = sum;
    }
    double EARTH_GLOBAL *old = x;
    x = y;
    y = old;
  }
  long total = 0;
  earth_forall (long row = 0; row < rows; ++row)
    total += (long)(x[row] * 1e6);
  bench_stop(total);
}
#endif
