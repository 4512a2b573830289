// The cheapest order for a chain of matrix products, by length of interval.
#include "nest.h"

#include <limits.h>

enum { N = 1400 };
static int cost[N + 1][N + 1], side[N + 1];

static void order(void) {
  for (int length = 2; length <= N; ++length)
    for (int i = 1; i <= N - length + 1; ++i) {
      const int j = i + length - 1;
      cost[i][j] = INT_MAX;
      for (int k = i; k < j; ++k) {
        const int split = cost[i][k] + cost[k + 1][j] + side[i - 1] * side[k] * side[j];
        if (split < cost[i][j])
          cost[i][j] = split;
      }
    }
}

int main(void) {
  for (int i = 0; i <= N; ++i)
    side[i] = 2 + mix(i) % 60;
  bench_start();
  order();
  bench_stop_with(cost, sizeof cost);
}
