// The textbook product of two matrices.
#include "nest.h"

enum { N = 1000 };
static double a[N][N], b[N][N], product[N][N];

static void multiply(void) {
  for (int i = 0; i < N; ++i)
    for (int j = 0; j < N; ++j) {
      double sum = 0;
      for (int k = 0; k < N; ++k)
        sum += a[i][k] * b[k][j];
      product[i][j] = sum;
    }
}

int main(void) {
  for (int i = 0; i < N; ++i)
    for (int j = 0; j < N; ++j) {
      a[i][j] = fraction(i * N + j);
      b[i][j] = fraction((i + N) * N + j);
    }
  bench_start();
  multiply();
  bench_stop_with(product, sizeof product);
}
