// The peer on a GPU: each thread searches all that follows from one board, depth first.
#pragma once

#include "queens.h"

struct search_one_board {
  const board *boards;
  uint64_t *solutions; // For each board.
  place_queen rule;

  EARTH_HOST_DEVICE void operator()(uint64_t index) const {
    board path[most_queens];
    uint32_t untried[most_queens];
    board here = boards[index];
    uint32_t open = rule.open_in(here), depth = 0;
    uint64_t found = 0;
    while (open != 0 || depth > 0) {
      if (open == 0) {
        here = path[--depth];
        open = untried[depth];
      }
      const board next = place_queen::with_queen(here, open & -open);
      open &= open - 1;
      found += next.columns == rule.all ? 1 : 0;
      if (const uint32_t next_open = rule.open_in(next); next_open != 0) {
        path[depth] = here;
        untried[depth] = open;
        depth += open != 0 ? 1 : 0;
        here = next;
        open = next_open;
      }
    }
    solutions[index] = found;
  }
};
