// Nussinov's folding of RNA, flattened, with the best score in a variable.
#include "nest.h"

static void fold(int n, const char *base, int *pairs) {
  for (int i = n - 2; i >= 0; --i)
    for (int j = i + 1; j < n; ++j) {
      int best = max(pairs[(i + 1) * n + j], pairs[i * n + j - 1]);
      best = max(best, pairs[(i + 1) * n + j - 1] + (base[i] + base[j] == 3));
      for (int k = i + 1; k < j; ++k)
        best = max(best, pairs[i * n + k] + pairs[(k + 1) * n + j]);
      pairs[i * n + j] = best;
    }
}

int main(void) {
  const int n = opaque(1500);
  char *base = malloc(n);
  int *pairs = calloc((size_t)n * n, sizeof(int));
  for (int i = 0; i < n; ++i)
    base[i] = mix(i) % 4;
  bench_start();
  fold(n, base, pairs);
  bench_stop_with(pairs, sizeof(int) * n * n);
  free(pairs);
  free(base);
}
