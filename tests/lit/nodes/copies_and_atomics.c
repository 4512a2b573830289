// Sequential code sees its own writes, through the cache that reads ahead, and what other nodes write.
// RUN: %compare --nodes %s
// RUN: %compare --nodes -Os -D_FORTIFY_SOURCE=2 %s
#include "work.h"

#include <stdarg.h>
#include <string.h>

typedef unsigned char EARTH_GLOBAL *bytes;

struct wide {
  long double real;
  char text[300];
};

EARTH_SERIAL static void print_bytes(bytes from, long size) {
  word hash = 0;
  for (long i = 0; i < size; ++i)
    hash = hash * 131 + from[i];
  print_word(hash);
}

static word add_up(int count, ...) {
  va_list rest;
  va_start(rest, count);
  word total = 0;
  while (count-- > 0)
    total += *va_arg(rest, bytes);
  va_end(rest);
  return total;
}

static void copy(bytes to, long size) {
  word *local = random_words(size / 8 + 1);
  memcpy(to, local, size);
  print_bytes(to, size);
  memmove(to + 5, to, size - 5);
  memmove(to, to + size / 3, size / 2);
  memset(to + size / 4, 7, size / 2);
  for (long i = size - 1; i >= size - 2000; i -= 3)
    to[i] ^= to[i - 1];
  print_bytes(to, size);
  earth_forall (long i = 0; i < size; i += 97)
    to[i] += 1;
  memcpy(local, (void *)to, size);
  print_hash(local, size);
  print_word(add_up(2, to, to + size - 1));
}

int main(void) {
  const long size = opaque(2500003);
  copy(earth_global_alloc(size, 1), size);
  copy(earth_global_alloc_cyclic(size / 50, 1, 1000), size / 50);

  struct wide EARTH_GLOBAL *records = earth_global_alloc(5, sizeof *records);
  records[4] = (struct wide){1.0L / 3, "far away"};
  records[1] = records[4];
  const struct wide back = records[1];
  printf("%La %s\n", records[4].real, back.text);

  unsigned EARTH_GLOBAL *counts = earth_global_alloc(11, sizeof(unsigned));
  earth_forall (long i = 0; i < size / 100; ++i)
    __atomic_fetch_add(&counts[mix(i) % 10], 1, __ATOMIC_RELAXED);
  earth_forall (long i = 0; i < 30; ++i)
    __atomic_fetch_or(&counts[10], 1U << i, __ATOMIC_SEQ_CST);
  unsigned expected = 1;
  printf("%d ", __atomic_compare_exchange_n(&counts[10], &expected, 5, 0, __ATOMIC_SEQ_CST,
                                            __ATOMIC_SEQ_CST));
  __atomic_store_n(&counts[9], expected, __ATOMIC_RELEASE);
  for (int i = 0; i < 11; ++i)
    printf("%u ", __atomic_load_n(&counts[i], __ATOMIC_ACQUIRE));
  puts("");
}
