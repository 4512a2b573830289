// Smith and Waterman's alignment, with a table of scores and the best cell as a reduction.
#include "nest.h"

enum { ROWS = 8000, COLUMNS = 9000, LETTERS = 20, GAP = 3 };
static int table[ROWS + 1][COLUMNS + 1], score[LETTERS][LETTERS];
static unsigned char a[ROWS], b[COLUMNS];

static int align(void) {
  int best = 0;
  for (int i = 1; i <= ROWS; ++i)
    for (int j = 1; j <= COLUMNS; ++j) {
      const int matched = table[i - 1][j - 1] + score[a[i - 1]][b[j - 1]];
      table[i][j] = max(max(matched, 0), max(table[i - 1][j], table[i][j - 1]) - GAP);
      best = max(best, table[i][j]);
    }
  return best;
}

int main(void) {
  for (int i = 0; i < LETTERS * LETTERS; ++i)
    score[i / LETTERS][i % LETTERS] = (int)(mix(i) % 9) - 5;
  for (int i = 0; i < ROWS; ++i)
    a[i] = mix(i) % LETTERS;
  for (int j = 0; j < COLUMNS; ++j)
    b[j] = mix(ROWS + j) % LETTERS;
  memset(table, (int)opaque(0), sizeof table);
  bench_start();
  table[0][0] = align();
  bench_stop_with(table, sizeof table);
}
