// The second read of a cell has the address of the first, which a lane must keep while it waits.
// RUN: %compare --nodes %s | FileCheck %s
#include "work.h"

typedef word EARTH_GLOBAL *words;

NOINLINE word stir(words cells, words others, long count) {
  word total = 0;
  // CHECK: :[[@LINE+1]]:{{.*}}gathered the remote reads
  earth_forall (long i = 0; i < count; ++i) {
    words own = &cells[i * 7 % count];
    others[i] = *own + 1;
    total += cells[*own % count] * i;
  }
  return total;
}

int main(void) {
  const long count = opaque(3001);
  words cells = earth_global_alloc(count, sizeof(word));
  earth_forall (long i = 0; i < count; ++i)
    cells[i] = mix(i);
  print_word(stir(cells, earth_global_alloc(count, sizeof(word)), count));
}
