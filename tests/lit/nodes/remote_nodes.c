// The shape of the code: a test inline, independent loads in one call, and fields as one block.
// RUN: %earthcc -O2 -S -emit-llvm %s -o - | FileCheck %s
#include <earth.h>

struct point {
  long x, y, z;
};

// The version that runs alone has no tests.
// CHECK-LABEL: define {{.*}}@independent.alone(
// CHECK-NOT: earth_
// CHECK: ret
// CHECK-LABEL: define {{.*}}@independent.nodes(
// CHECK: load {{.*}}@earth_segments
// CHECK: br i1
// CHECK: call void @earth_global_load({{.*}}, i64 2)
// CHECK-NOT: call void @earth_global_load
// CHECK: {{^}}}
long independent(const long EARTH_GLOBAL *a, const long EARTH_GLOBAL *b, long i) {
  return a[i] * 3 + b[i * i];
}

// CHECK-LABEL: define {{.*}}@dependent.nodes(
// CHECK-COUNT-2: call void @earth_global_load({{.*}}, i64 1)
long dependent(const long EARTH_GLOBAL *a, long i) { return a[a[i]]; }

// CHECK-LABEL: define {{.*}}@fields.nodes(
// CHECK: store i64 24,
// CHECK: call void @earth_global_load({{.*}}, i64 1)
// CHECK-NOT: call void @earth_global_load
// CHECK: {{^}}}
long fields(const struct point EARTH_GLOBAL *p) { return p->x > 0 ? p->y : p->z * 7; }

// CHECK-LABEL: define {{.*}}@scan.nodes(
// CHECK: load <{{[0-9]+}} x i32>, ptr %
EARTH_SERIAL int scan(const int EARTH_GLOBAL *a, long n) {
  int sum = 0;
  for (long i = 0; i < n; ++i)
    sum += a[i];
  return sum;
}
// CHECK-NOT: {{load|store}} {{.*}}, ptr addrspace
