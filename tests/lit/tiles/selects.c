// x86's back end would make branches of these maxima, and mispredict half of them.
// RUN: %earthcc -O2 -S -emit-llvm %s -o - | FileCheck %s

// CHECK-LABEL: define {{.*}}@gaps.earth.tile(
// CHECK-NOT: @llvm.smax.i32
// CHECK: select i1 {{.*}}, i32 {{.*}} !unpredictable
// CHECK-NOT: @llvm.smax.i32
// CHECK: {{^}}}
void gaps(int n, int best[][1000]) {
  for (int i = 1; i < n; ++i)
    for (int j = 1; j < n; ++j)
      best[i][j] = (best[i - 1][j] > best[i][j - 1] ? best[i - 1][j] : best[i][j - 1]) - 1;
}
