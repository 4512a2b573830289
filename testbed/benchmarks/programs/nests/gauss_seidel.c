// Sweeps of a five-point stencil in place.
#include "nest.h"

static void relax(int sweeps, int n, double grid[n][n]) {
  for (int sweep = 0; sweep < sweeps; ++sweep)
    for (int i = 1; i < n - 1; ++i)
      for (int j = 1; j < n - 1; ++j)
        grid[i][j] = 0.25 * (grid[i - 1][j] + grid[i][j - 1] + grid[i][j + 1] + grid[i + 1][j]);
}

int main(void) {
  const int n = opaque(1500), sweeps = opaque(60);
  double(*grid)[n] = malloc(sizeof(double[n][n]));
  for (int i = 0; i < n; ++i)
    for (int j = 0; j < n; ++j)
      grid[i][j] = fraction(i * n + j);
  bench_start();
  relax(sweeps, n, grid);
  bench_stop_with(grid, sizeof(double[n][n]));
  free(grid);
}
