// Floyd and Warshall's algorithm as the textbooks have it, in place.
#include "nest.h"

static void shorten(int n, int *path) {
  for (int k = 0; k < n; ++k)
    for (int i = 0; i < n; ++i)
      for (int j = 0; j < n; ++j)
        path[i * n + j] = min(path[i * n + j], path[i * n + k] + path[k * n + j]);
}

int main(void) {
  const int n = opaque(900);
  int *path = malloc(sizeof(int) * n * n);
  for (int i = 0; i < n * n; ++i)
    path[i] = 1 + mix(i) % 1000;
  bench_start();
  shorten(n, path);
  bench_stop_with(path, sizeof(int) * n * n);
  free(path);
}
