// A value that leaves an inner loop by two ways has a phi, which comes back whenever it is removed.
// RUN: %run %earthcc -O1 -c %s -o /dev/null -Rpass=earth 2>&1 | FileCheck %s

struct node {
  long key, value;
  const struct node *left, *right;
};

void search_often(int n, const struct node *root, long *keys) {
  // CHECK: :[[@LINE+1]]:{{.*}}threaded loop
  for (int i = 0; i < n; ++i) {
    long all = 0;
    for (long j = 0; j < keys[i]; ++j) {
      long path = 0;
      for (const struct node *at = root; at; at = j < at->key ? at->left : at->right) {
        path += at->value;
        if (at->key == j)
          break;
      }
      all = all / 2 + path;
    }
    keys[i] = all;
  }
}
