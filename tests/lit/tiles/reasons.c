// Each nest that stays sequential says what kept it from tiles.
// RUN: %earthcc -O2 -c %s -o /dev/null -Rpass=earth -Rpass-missed=earth 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not='tiled nest'

void knapsack(int items, int room, const int *weight, int best[][1000]) {
  // CHECK-DAG: reasons.c:[[@LINE+1]]:{{.*}}not tiled: it reads memory that it writes, at an address
  for (int i = 1; i < items; ++i)
    for (int w = 100; w < room; ++w)
      best[i][w] = best[i - 1][w] ^ best[i - 1][w - weight[i]];
}

void until_zero(int n, int table[][1000]) {
  // CHECK-DAG: reasons.c:[[@LINE+1]]:{{.*}}not tiled: the trip count of the loop at line [[@LINE+2]] is not
  for (int i = 1; i < n; ++i)
    for (int j = 1; table[i - 1][j] != 0; ++j)
      table[i][j] = table[i - 1][j] + table[i][j - 1];
}

void running_state(int n, unsigned table[][1000]) {
  unsigned state = 1;
  // CHECK-DAG: reasons.c:[[@LINE+1]]:{{.*}}not tiled: a variable carries a value that no array holds
  for (int i = 1; i < n; ++i)
    for (int j = 1; j < n; ++j) {
      state = state * 5 + table[i - 1][j];
      table[i][j] = state >> 3;
    }
}

// A sum of floats cannot be turned round.
void sums_backwards(int n, float *a) {
  // CHECK-DAG: reasons.c:[[@LINE+1]]:{{.*}}not tiled: along {{.*}}, tiles ({{.*}}) and ({{.*}}) would wait for each other
  for (int i = 0; i < n; ++i)
    for (int j = 1; j <= i; ++j)
      a[i] += a[i - j];
}

void look_up(int n, int table[][1000], const int *score, const int *letters) {
  // CHECK-DAG: reasons.c:[[@LINE+1]]:{{.*}}not tiled: it reads memory at an index that is not affine, and may write it by another pointer; try restrict
  for (int i = 1; i < n; ++i)
    for (int j = 1; j < n; ++j)
      table[i][j] = (table[i - 1][j] ^ table[i][j - 1]) + score[letters[j]];
}

double log(double), exp(double);
void soft_maximum(int n, double table[][1000]) {
  // CHECK-DAG: reasons.c:[[@LINE+1]]:{{.*}}not tiled: its calls may set errno to different values
  for (int i = 1; i < n; ++i)
    for (int j = 1; j < n; ++j)
      table[i][j] = log(exp(table[i - 1][j]) + exp(table[i][j - 1]));
}

#define EIGHT_TIMES(step) step step step step step step step step
void long_body(int n, double table[][1000]) {
  // CHECK-DAG: reasons.c:[[@LINE+1]]:{{.*}}not tiled: it has more than 800 instructions
  for (int i = 1; i < n; ++i)
    for (int j = 1; j < n; ++j) {
      double x = table[i - 1][j];
      EIGHT_TIMES(EIGHT_TIMES(EIGHT_TIMES(x = x / 3 + i;)))
      table[i][j] = x + table[i][j - 1];
    }
}
