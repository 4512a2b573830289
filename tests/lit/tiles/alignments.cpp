// Tables in C++'s containers, with branches on data, a look-up, and results in variables.
// RUN: %compare -fearth-tile-size=8 %s | FileCheck %s
#include "tiles.h"

#include <algorithm>
#include <vector>

using sequence = std::vector<int>;

NOINLINE int common_length(const sequence &a, const sequence &b, sequence &table) {
  const size_t width = b.size() + 1;
  int last = 0;
  // CHECK-DAG: alignments.cpp:[[@LINE+1]]:{{.*}}tiled nest, 8 x 8 along (L1, L2)
  for (size_t i = 1; i <= a.size(); ++i)
    for (size_t j = 1; j <= b.size(); ++j) {
      if (a[i - 1] == b[j - 1])
        last = table[(i - 1) * width + j - 1] + 1;
      else
        last = std::max(table[(i - 1) * width + j], table[i * width + j - 1]);
      table[i * width + j] = last;
    }
  return last;
}

static int score[4][4];

NOINLINE int best_local(int n, const int *a, const int *b, std::vector<sequence> &rows) {
  int best = 0;
  // CHECK-DAG: alignments.cpp:[[@LINE+1]]:{{.*}}tiled nest, 8 x 8 along (L1, L2)
  for (int i = 1; i <= n; ++i)
    for (int j = 1; j <= n; ++j) {
      rows[i][j] = std::max({0, rows[i - 1][j - 1] + score[a[i - 1]][b[j - 1]], rows[i - 1][j] - 2,
                             rows[i][j - 1] - 2});
      best = std::max(best, rows[i][j]);
    }
  return best;
}

int main() {
  fill_ints(*score, 16, -3, 3);
  for (const int n : sizes) {
    sequence a(n), b(n + 3), table((n + 1) * (n + 4));
    fill_ints(a.data(), a.size(), 0, 3);
    fill_ints(b.data(), b.size(), 1, 3);
    TILED(n, printf("%d\n", common_length(a, b, table)));
    print_hash(table.data(), table.size() * sizeof(int));
    std::vector<sequence> rows(n + 1, sequence(n + 1));
    TILED(n, printf("%d\n", best_local(n, a.data(), b.data(), rows)));
    print_hash(rows.back().data(), rows.back().size() * sizeof(int));
  }
}
