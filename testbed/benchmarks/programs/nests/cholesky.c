// Cholesky's factor, row by row, with each sum in a variable.
#include "nest.h"

#include <math.h>

enum { N = 1500 };
static double a[N][N];

static void factor(void) {
  for (int i = 0; i < N; ++i) {
    for (int j = 0; j < i; ++j) {
      double rest = a[i][j];
      for (int k = 0; k < j; ++k)
        rest -= a[i][k] * a[j][k];
      a[i][j] = rest / a[j][j];
    }
    double rest = a[i][i];
    for (int k = 0; k < i; ++k)
      rest -= a[i][k] * a[i][k];
    a[i][i] = sqrt(rest);
  }
}

int main(void) {
  for (int i = 0; i < N; ++i)
    for (int j = 0; j <= i; ++j)
      a[i][j] = fraction(i * N + j) + (i == j ? N : 0);
  bench_start();
  factor();
  bench_stop_with(a, sizeof a);
}
