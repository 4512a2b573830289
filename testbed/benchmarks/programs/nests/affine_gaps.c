// Gotoh's alignment, in which a gap costs more to open than to extend. It fills three tables.
#include "nest.h"

enum { OPEN = 6, EXTEND = 1, MATCH = 3, MISMATCH = -2 };

static void align(int rows, int columns, const char *a, const char *b, int best[][columns + 1],
                  int down[][columns + 1], int across[][columns + 1]) {
  for (int i = 1; i <= rows; ++i)
    for (int j = 1; j <= columns; ++j) {
      down[i][j] = max(best[i - 1][j] - OPEN, down[i - 1][j] - EXTEND);
      across[i][j] = max(best[i][j - 1] - OPEN, across[i][j - 1] - EXTEND);
      const int paired = best[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? MATCH : MISMATCH);
      best[i][j] = max(paired, max(down[i][j], across[i][j]));
    }
}

int main(void) {
  const int rows = opaque(6000), columns = opaque(7000);
  char *letters = malloc(rows + columns);
  const size_t size = sizeof(int) * (rows + 1) * (columns + 1);
  int(*best)[columns + 1] = malloc(size);
  int(*down)[columns + 1] = malloc(size);
  int(*across)[columns + 1] = malloc(size);
  for (int i = 0; i < rows + columns; ++i)
    letters[i] = mix(i) % 4;
  for (int i = 0; i <= rows; ++i)
    for (int j = 0; j <= columns; ++j)
      best[i][j] = down[i][j] = across[i][j] = -OPEN - (i + j) * EXTEND;
  bench_start();
  align(rows, columns, letters, letters + rows, best, down, across);
  bench_stop_with(best, size);
  free(across);
  free(down);
  free(best);
  free(letters);
}
