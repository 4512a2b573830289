// Floating-point sums keep their order, and errno its value.
// RUN: %compare -fearth-tile-size=8 %s -lm | FileCheck %s
#include "tiles.h"

#include <errno.h>
#include <math.h>

static double a[LARGEST * LARGEST], b[LARGEST * LARGEST], c[LARGEST * LARGEST];

NOINLINE void lu(int n, double *m) {
  // CHECK-DAG: factorisations.c:[[@LINE+1]]:{{.*}}tiled nest, 8 x 8 x 8 {{.*}}blocked for registers
  for (int k = 0; k < n; ++k)
    for (int i = k + 1; i < n; ++i) {
      const double factor = m[i * n + k] /= m[k * n + k];
      for (int j = k + 1; j < n; ++j)
        m[i * n + j] -= factor * m[k * n + j];
    }
}

NOINLINE void cholesky(int n, double m[n][n]) {
  // CHECK-DAG: factorisations.c:[[@LINE+1]]:{{.*}}tiled nest, 8 x 8 x 8 {{.*}}blocked for registers
  for (int i = 0; i < n; ++i)
    for (int j = 0; j <= i; ++j) {
      double rest = m[i][j];
      for (int k = 0; k < j; ++k)
        rest -= m[i][k] * m[j][k];
      m[i][j] = i == j ? sqrt(rest) : rest / m[j][j];
    }
}

NOINLINE void product(size_t n, const double *left, const double *right, double *result) {
  // CHECK-DAG: factorisations.c:[[@LINE+1]]:{{.*}}tiled nest, 8 x 8 x 8 {{.*}}blocked for registers
  for (size_t i = 0; i < n; ++i)
    for (size_t j = 0; j < n; ++j) {
      double sum = 0;
      for (size_t k = 0; k < n; ++k)
        sum += left[i * n + k] * right[k * n + j];
      result[i * n + j] = sum;
    }
}

static void make_dominant(double *m, int n) {
  fill_doubles(m, LARGEST * LARGEST);
  for (int i = 0; i < n; ++i)
    m[i * n + i] += n;
}

int main(void) {
  for (int index = 0; index < SIZE_COUNT; ++index) {
    const int n = sizes[index];
    make_dominant(a, n);
    make_dominant(b, n);
    TILED(n, lu(n, a));
    errno = 0;
    TILED(n, cholesky(n, (void *)b));
    printf("%d\n", errno);
    TILED(n, product(n, a, b, c));
    print_hash(c, sizeof c);
    NOT_TILED(product(n, a, b, b));
    print_hash(b, sizeof b);
  }
  make_dominant(b, LARGEST);
  b[LARGEST * LARGEST - 1] = -1;
  cholesky(LARGEST, (void *)b);
  printf("%d\n", errno == EDOM);
}
