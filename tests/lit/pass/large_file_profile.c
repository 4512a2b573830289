// In a large file each site with 1% of a profile has threads, even one that runs inside another's.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %earthcc -O2 -fprofile-generate -DTRAINING %s -o trainer
// RUN: env LLVM_PROFILE_FILE=raw %run ./trainer
// RUN: llvm-profdata merge raw -o merged

// With no main and no growth, the file has no room but what the profile gives.
// DEFINE: %{cc} = %earthcc -O2 -c %s -fearth-growth=0 -Rpass=earth -Rpass-missed=earth
// RUN: %{cc} 2>&1 | FileCheck %s --check-prefixes=ALWAYS,GUESS
// RUN: %{cc} -fprofile-use=merged 2>&1 | FileCheck %s --check-prefixes=ALWAYS,PROFILE
#include "work.h"

#define FOUR(step) step step step step
word bulk(word x) {
  FOUR(FOUR(FOUR(FOUR(x = mix(x); x = mix(x); x = mix(x);))))
  return x;
}

NOINLINE word inner(word seed, long count) {
  word sum = 0;
  // GUESS-DAG: profile.c:[[@LINE+2]]:{{.*}} kept sequential: this file is large
  // PROFILE-DAG: profile.c:[[@LINE+1]]:{{.*}} threaded loop
  for (long i = 0; i < count; ++i)
    sum += churn(seed + i, count);
  return sum;
}

NOINLINE void outer(word *out, long rows, long count) {
  // GUESS-DAG: profile.c:[[@LINE+2]]:{{.*}} kept sequential: this file is large
  // PROFILE-DAG: profile.c:[[@LINE+1]]:{{.*}} threaded loop
  for (long row = 0; row < rows; ++row)
    out[row] = inner(out[row], count);
}

NOINLINE void cold(word *out, long count) {
  // ALWAYS-DAG: profile.c:[[@LINE+1]]:{{.*}} kept sequential: this file is large
  for (long i = 0; i < count; ++i)
    out[i] = churn(out[i], count);
}

#ifdef TRAINING
int main(void) {
  word *words = random_words(100);
  outer(words, opaque(4), opaque(2000));
  cold(words, opaque(10));
  print_hash(words, 100 * sizeof *words);
}
#endif
