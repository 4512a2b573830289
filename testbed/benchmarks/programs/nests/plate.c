// Successive over-relaxation of a rectangular plate, whose sides are known only at run time.
#include "nest.h"

static void relax(int sweeps, int rows, int columns, double heat[rows][columns]) {
  for (int sweep = 0; sweep < sweeps; ++sweep)
    for (int i = 1; i < rows - 1; ++i)
      for (int j = 1; j < columns - 1; ++j)
        heat[i][j] = 0.375 * (heat[i - 1][j] + heat[i + 1][j] + heat[i][j - 1] + heat[i][j + 1]) -
                     0.5 * heat[i][j];
}

int main(void) {
  const int rows = opaque(1200), columns = opaque(2100);
  double(*heat)[columns] = malloc(rows * sizeof *heat);
  for (int i = 0; i < rows; ++i)
    for (int j = 0; j < columns; ++j)
      heat[i][j] = fraction(i * columns + j);
  bench_start();
  relax(opaque(40), rows, columns, heat);
  bench_stop_with(heat, rows * sizeof *heat);
  free(heat);
}
