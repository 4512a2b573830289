// Levenshtein's table, flattened, with sizes that are known only at run time.
#include "nest.h"

static void fill(int rows, int columns, const char *a, const char *b, int *cost) {
  for (int i = 1; i <= rows; ++i)
    for (int j = 1; j <= columns; ++j) {
      const int gap = min(cost[(i - 1) * (columns + 1) + j], cost[i * (columns + 1) + j - 1]) + 1;
      const int change = cost[(i - 1) * (columns + 1) + j - 1] + (a[i - 1] != b[j - 1]);
      cost[i * (columns + 1) + j] = min(gap, change);
    }
}

int main(void) {
  const int rows = opaque(9000), columns = opaque(11000);
  const size_t size = sizeof(int) * (rows + 1) * (columns + 1);
  char *letters = malloc(rows + columns);
  int *cost = malloc(size);
  for (int i = 0; i < rows + columns; ++i)
    letters[i] = mix(i) % 4;
  for (int i = 0; i <= rows; ++i)
    for (int j = 0; j <= columns; ++j)
      cost[i * (columns + 1) + j] = i + j;
  bench_start();
  fill(rows, columns, letters, letters + rows, cost);
  bench_stop_with(cost, size);
  free(cost);
  free(letters);
}
