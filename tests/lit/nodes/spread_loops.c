// Loops that touch only global memory and captured values run on all nodes, at sizes that do not divide.
// RUN: %compare --nodes %s -lm | FileCheck %s
#include "work.h"

#include <errno.h>
#include <fenv.h>
#include <math.h>

typedef word EARTH_GLOBAL *words;
typedef double EARTH_GLOBAL *reals;

static const word primes[] = {2, 3, 5, 7, 11};
static word weights[4];
static words shared_table;

struct options {
  word scale, shift;
};

NOINLINE static word weighted(word x) { return x * weights[x % 4] + primes[x % 5]; }

NOINLINE void fill(words to, long n, const struct options *how) {
  const word local[3] = {(word)opaque(7), 8, 9};
  // CHECK-DAG: :[[@LINE+1]]:{{.*}}spread the loop over the nodes, near what it writes
  earth_forall (long i = 0; i < n; ++i)
    to[i] = weighted(mix(i)) * how->scale + how->shift + local[i % 3];
}

NOINLINE void reduce(long n) {
  word sum = 0, least = -1, last = 0;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}}spread the loop over the nodes, near what it reads
  earth_forall (long i = 0; i < n; ++i) {
    last = shared_table[i] >> 3;
    sum += last;
    least = last < least ? last : least;
  }
  printf("%lu %lu %lu\n", sum, least, last);
}

NOINLINE void backwards_with_no_annotation(words to, words from, long n) {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}}spread the loop over the nodes, near what it writes
  for (long i = n - 2; i > 0; --i)
    to[i] = from[i - 1] ^ from[i + 1] ^ from[n - i];
}

NOINLINE void in_order(reals x, words from, long n) {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}}spread the loop over the nodes
  earth_forall (long i = 0; i < n; ++i)
    x[i] = sqrt((double)(from[i] % 1000) - (i == n - 2 ? 2000 : 0)) / 3;
  double sum = 0;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}}spread the loop over the nodes
  earth_forall (long i = 0; i < n - 2; ++i)
    sum += x[i] * x[i];
  // CHECK-DAG: :[[@LINE+1]]:{{.*}}spread the loop over the nodes
  earth_forall (long i = 0; i < n; ++i) {
    const word value = from[i];
    if (value % 4096 == 0)
      earth_ordered printf("%ld %lu\n", i, value);
  }
  printf("%a\n", sum);
}

int main(void) {
  const long sizes[] = {0, 1, 2, 3, 5, 257, 1031, 70001};
  for (int i = 0; i < 24; ++i) {
    const long n = sizes[i / 3];
    const struct options how = {mix(i), i};
    weights[i % 4] = mix(n);
    shared_table = i % 3 == 0   ? earth_global_alloc(n, sizeof(word))
                   : i % 3 == 1 ? earth_global_alloc_cyclic(n, sizeof(word), 1 + i * i)
                                : earth_global_alloc_on(n, sizeof(word), i);
    words other = earth_global_alloc(n, sizeof(word));
    reals x = earth_global_alloc(n * sizeof(double), 1);
    fill(shared_table, n, &how);
    backwards_with_no_annotation(other, shared_table, n);
    earth_global_free(shared_table);
    shared_table = other;
    reduce(n);
    errno = 0;
    feclearexcept(FE_ALL_EXCEPT);
    fesetround(i % 2 ? FE_UPWARD : FE_TONEAREST);
    in_order(x, other, n);
    printf("%d %d\n", errno == EDOM, fetestexcept(FE_INVALID) != 0);
    earth_global_free(other);
    earth_global_free(x);
  }
}
