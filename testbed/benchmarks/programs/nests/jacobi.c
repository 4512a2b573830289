// A five-point stencil over time, from one grid to the other and back.
#include "nest.h"

enum { N = 2600, STEPS = 50 };
static double even[N][N], odd[N][N];

static void diffuse(void) {
  for (int step = 0; step < STEPS; ++step) {
    for (int i = 1; i < N - 1; ++i)
      for (int j = 1; j < N - 1; ++j)
        odd[i][j] =
            0.2 * (even[i][j] + even[i - 1][j] + even[i + 1][j] + even[i][j - 1] + even[i][j + 1]);
    for (int i = 1; i < N - 1; ++i)
      for (int j = 1; j < N - 1; ++j)
        even[i][j] =
            0.2 * (odd[i][j] + odd[i - 1][j] + odd[i + 1][j] + odd[i][j - 1] + odd[i][j + 1]);
  }
}

int main(void) {
  for (int i = 0; i < N; ++i)
    for (int j = 0; j < N; ++j)
      even[i][j] = odd[i][j] = fraction(i * N + j);
  bench_start();
  diffuse();
  bench_stop_with(even, sizeof even);
}
