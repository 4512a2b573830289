// LU decomposition with no pivoting, as Gaussian elimination.
#include "nest.h"

static void factor(int n, double *a) {
  for (int k = 0; k < n; ++k)
    for (int i = k + 1; i < n; ++i) {
      a[i * n + k] /= a[k * n + k];
      for (int j = k + 1; j < n; ++j)
        a[i * n + j] -= a[i * n + k] * a[k * n + j];
    }
}

int main(void) {
  const int n = opaque(1800);
  double *a = malloc(sizeof(double) * n * n);
  for (int i = 0; i < n; ++i)
    for (int j = 0; j < n; ++j)
      a[i * n + j] = fraction(i * n + j) + (i == j ? n : 0);
  bench_start();
  factor(n, a);
  bench_stop_with(a, sizeof(double) * n * n);
  free(a);
}
