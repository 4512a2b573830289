// Counts the ways to place n queens, with a node for each row.
#pragma once

#include <earth/pipeline.h>

// The squares of the next row that are attacked along a column and along each diagonal.
struct board {
  uint32_t columns, left, right;
};

// Places a queen on each open square of one row. A board whose next row has none goes no further.
struct place_queen {
  uint32_t all;
  bool is_last_row;

  EARTH_HOST_DEVICE uint32_t open_in(board given) const {
    return all & ~(given.columns | given.left | given.right);
  }

  EARTH_HOST_DEVICE static board with_queen(board given, uint32_t square) {
    return {given.columns | square, (given.left | square) << 1, (given.right | square) >> 1};
  }

  EARTH_HOST_DEVICE void operator()(board given, earth::pipelines::emitter<board> &out) const {
    for (uint32_t open = open_in(given); open != 0; open &= open - 1) {
      const board next = with_queen(given, open & -open);
      out.push(next, is_last_row || open_in(next) != 0);
    }
  }

  void on_vectors(earth::pipelines::vector_input<board> in,
                  earth::pipelines::vector_output<board> &out) const;
};

using queens_pipeline = earth::pipelines::pipeline<place_queen>;

inline constexpr uint32_t most_queens = 32;

inline place_queen row_body(uint32_t n, uint32_t row) {
  return {UINT32_MAX >> (most_queens - n), row + 1 == n};
}

// With 32 vectors for each instance, the last to end is about 1% behind.
inline size_t boards_to_share(size_t instances, size_t width) {
  return std::min<size_t>(instances * 32 * width, 1 << 20);
}

struct queens_start {
  uint32_t row = 0;
  std::vector<board> boards;
};

// The boards of the first row that has so many, or else of the middle one. They are the shared
// input, so there must be enough for every instance to draw many vectors.
queens_start first_rows(uint32_t n, size_t boards);

struct queens_count {
  uint64_t solutions;
  earth::pipelines::outcome run;
};

queens_count count_queens(uint32_t n, const queens_start &start, uint32_t width,
                          const earth::pipelines::run_options &options);
