// A stencil over time whose two grids change places after each step.
#include "nest.h"

static float *diffuse(int steps, int n, float *now, float *next) {
  for (int step = 0; step < steps; ++step) {
    for (int i = 1; i < n - 1; ++i)
      for (int j = 1; j < n - 1; ++j)
        next[i * n + j] = 0.25F * (now[(i - 1) * n + j] + now[(i + 1) * n + j] +
                                   now[i * n + j - 1] + now[i * n + j + 1]);
    float *old = now;
    now = next;
    next = old;
  }
  return now;
}

int main(void) {
  const int n = opaque(3500), steps = opaque(100);
  const size_t size = sizeof(float) * n * n;
  float *one = malloc(size), *other = malloc(size);
  for (int i = 0; i < n * n; ++i)
    one[i] = other[i] = (float)fraction(i);
  bench_start();
  bench_stop_with(diffuse(steps, n, one, other), size);
  free(one);
  free(other);
}
