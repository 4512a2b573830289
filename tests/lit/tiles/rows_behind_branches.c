// Each arm of the `if` loads the row's pointer for itself, and LLVM makes one store of all of theirs.
// RUN: %compare -fearth-tile-size=8 %s | FileCheck %s
#include "tiles.h"

NOINLINE int without_borders(const char *a, const char *b, int n, int m, int **common) {
  // CHECK-DAG: rows_behind_branches.c:[[@LINE+1]]:{{.*}}tiled nest, 8 x 8 along (L1, L2)
  for (int i = 1; i <= n; ++i)
    for (int j = 1; j <= m; ++j)
      if (a[i - 1] == b[j - 1])
        common[i][j] = common[i - 1][j - 1] + 1;
      else
        common[i][j] = max(common[i - 1][j], common[i][j - 1]);
  return common[n][m];
}

NOINLINE int with_borders(const char *a, const char *b, int n, int m, int **common) {
  // CHECK-DAG: rows_behind_branches.c:[[@LINE+1]]:{{.*}}tiled nest, 8 x 8 along (L1, L2)
  for (int i = 0; i <= n; ++i)
    for (int j = 0; j <= m; ++j)
      if (i == 0 || j == 0)
        common[i][j] = 0;
      else if (a[i - 1] == b[j - 1])
        common[i][j] = common[i - 1][j - 1] + 1;
      else
        common[i][j] = max(common[i - 1][j], common[i][j - 1]);
  return common[n][m];
}

int main(void) {
  static int cells[LARGEST + 1][LARGEST + 1], letters[LARGEST];
  int *rows[LARGEST + 1];
  for (int i = 0; i <= LARGEST; ++i)
    rows[i] = cells[LARGEST - i];
  fill_ints(letters, LARGEST, 0, 3);
  const char *text = (const char *)letters;
  for (int index = 0; index < SIZE_COUNT; ++index) {
    const int n = sizes[index];
    fill_ints(cells[0], sizeof cells / sizeof(int), 0, 9);
    TILED(n, printf("%d\n", without_borders(text, text + LARGEST, n, n * 2 / 3, rows)));
    print_hash(cells, sizeof cells);
    TILED(n, printf("%d\n", with_borders(text, text + LARGEST, n, n * 2 / 3, rows)));
    print_hash(cells, sizeof cells);
  }
  rows[5] = rows[9];
  NOT_TILED(printf("%d\n", with_borders(text, text + LARGEST, LARGEST, LARGEST, rows)));
}
