// The recursion that anybody would write.
#include <stdint.h>

static uint64_t place(unsigned all, unsigned columns, unsigned left, unsigned right) {
  if (columns == all)
    return 1;
  uint64_t count = 0;
  for (unsigned open = all & ~(columns | left | right); open; open &= open - 1) {
    const unsigned square = open & -open;
    count += place(all, columns | square, (left | square) << 1, (right | square) >> 1);
  }
  return count;
}

uint64_t count_by_recursion(unsigned n) { return place(UINT32_MAX >> (32 - n), 0, 0, 0); }
