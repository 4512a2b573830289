// Independent loops are measured, and then follow each method's plan, with the same results.
// GPU-CHECK:
// RUN: %compare --expect kernels --kernels 4 %s
// RUN: rm -f %t.json && EARTH_DEVICE=none %built > %t.expected
// DEFINE: %{paired} = env EARTH_DEVICE=host EARTH_GPU_PROFILE=%t.json EARTH_STATS=%t.stats
// RUN: %{paired} EARTH_COSCHED=measure %run %built 2>&1 | diff %t.expected -
// RUN: FileCheck %s --check-prefix=MEASURED < %t.json
// MEASURED: "version": 1
// MEASURED-COUNT-4: "name": "{{.+}}#{{[0-9]+}}"
// MEASURED-COUNT-6: "speed":

// Three kernels of one length that all gain from sharing make a cycle, which takes a preemption.
// RUN: sed -i -E 's/("nanoseconds_per_work":) [^,]+/\1 1e6/; s/("speed":) [^,]+/\1 0.9/' %t.json
// RUN: %{paired} EARTH_STRESS=1 %run %built 2>&1 | diff %t.expected -
// RUN: FileCheck %s --check-prefix=SPLIT < %t.stats
// SPLIT: "held_kernels": 4, "kernel_slices": {{[56]}}{{[}]}}
// RUN: %{paired} EARTH_COSCHED=max-pair %run %built 2>&1 | diff %t.expected -
// RUN: %{paired} EARTH_COSCHED=edge-breaking %run %built 2>&1 | diff %t.expected -
// RUN: %{paired} EARTH_COSCHED=sequential %run %built 2>&1 | diff %t.expected -
// RUN: FileCheck %s --check-prefix=WHOLE < %t.stats
// WHOLE: "held_kernels": 4, "kernel_slices": 4}

// A profile of another device, or a broken one, is named and left as it is.
// RUN: %{paired} EARTH_DEVICE=cuda %on_cuda %built 2>&1 | FileCheck %s --check-prefix=OTHER
// OTHER: json: it was not measured on the device 'cuda'; kernels are not paired
// RUN: sed -i 's/"host"/"cuda"/' %t.json
// RUN: %{paired} EARTH_DEVICE=cuda %on_cuda %built 2>&1 | diff %t.expected -
// RUN: FileCheck %s --check-prefix=SPLIT < %t.stats
// RUN: echo mine > %t.json && %{paired} EARTH_COSCHED=measure %run %built 2> %t.err | diff %t.expected -
// RUN: grep -q mine %t.json && FileCheck %s --check-prefix=BROKEN < %t.err
// BROKEN: EARTH_GPU_PROFILE={{.*}}line 1, column 1
#include <stdio.h>

enum { count = 5000 };
unsigned first[count], second[count], third[count];

int main(int argc, char **argv) {
  (void)argv;
  const int used = count / argc;
  for (int i = 0; i < used; ++i)
    first[i] += 3 * i + 1;
  for (int i = 0; i < used; ++i)
    second[i] += 5 * i + 2;
  for (int i = 0; i < used; ++i)
    third[i] += 7 * i + 3;
  unsigned sum = 0;
  for (int i = 0; i < used; ++i)
    sum += first[i] * second[i] ^ third[i];
  printf("%u\n", sum);
}
